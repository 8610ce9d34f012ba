import rehypeKatex from "rehype-katex";
import remarkMath from "remark-math";

const baseUrl = "/any/path/";

export default {
  title: "Graphs",
  url: "https://example.org",
  baseUrl,
  stylesheets: [`${baseUrl}katex/katex.min.css`],
  scripts: [{ src: `${baseUrl}definienda/embed.js?terms=terms.json`, defer: true }],
  themeConfig: {
    navbar: {
      items: [{ label: "Glossary", to: "pathname:///definienda/glossary.html", target: "_self" }],
    },
  },
  presets: [
    [
      "classic",
      {
        docs: {
          routeBasePath: "/",
          remarkPlugins: [remarkMath],
          rehypePlugins: [rehypeKatex],
          sidebarPath: "sidebars.json",
        },
        blog: false,
        pages: false,
      },
    ],
  ],
};
