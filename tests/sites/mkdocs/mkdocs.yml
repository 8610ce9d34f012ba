site_name: Graphs
theme:
  name: material
  font: false
  features: [navigation.footer]
nav:
  - index.md
  - graphs.md
  - cycles.md
  - applications.md
  - Glossary: definienda/glossary.html
markdown_extensions:
  - admonition
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }
extra_javascript:
  - mathjax/tex-chtml.js
