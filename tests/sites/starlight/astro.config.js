import starlight from "@astrojs/starlight";
import rehypeKatex from "rehype-katex";
import remarkMath from "remark-math";

const base = "/any/path/";
const widget = { tag: "script", attrs: { type: "module", src: `${base}definienda/widget.js` } };

export default {
  base,
  markdown: { remarkPlugins: [remarkMath], rehypePlugins: [rehypeKatex] },
  integrations: [
    starlight({
      title: "Graphs",
      customCss: ["katex/dist/katex.min.css"],
      head: process.env.WIDGET ? [widget] : [],
      sidebar: [
        "index",
        "graphs",
        "cycles",
        "applications",
        { label: "Glossary", link: "/definienda/glossary.html#top" },
      ],
    }),
  ],
};
