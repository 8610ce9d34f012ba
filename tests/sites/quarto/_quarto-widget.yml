project:
  resources: [definienda]
format:
  html:
    include-in-header:
      text: <script type="module" src="/definienda/widget.js"></script>
