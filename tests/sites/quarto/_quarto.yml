project:
  type: book
  resources: [katex]
book:
  title: Graphs
  chapters: [index.md, graphs.md, cycles.md, applications.md]
  appendices: [definienda/glossary.md]
format:
  html:
    theme: { light: default, dark: slate }
    html-math-method: { method: katex, url: /katex/ }
