const base = "/any/path/";
const widget = ["script", { type: "module", src: `${base}definienda/widget.js` }];

export default {
  title: "Graphs",
  base,
  head: process.env.WIDGET ? [widget] : [],
  markdown: { math: true },
  themeConfig: {
    nav: [{ text: "Glossary", link: "/definienda/glossary.html", target: "_self" }],
    sidebar: [
      { text: "Graphs", link: "/graphs" },
      { text: "Cycles", link: "/cycles" },
      { text: "Applications", link: "/applications" },
    ],
  },
};
