"use strict";(()=>{var p="http://www.w3.org/1998/Math/MathML",D=/^(p|div|[uod]l|li|d[td]|blockquote|table|t[rhd]|em|strong|[bi]|dfn|code|pre|su[bp]|br)$/,H=/^(annotation|script|style)/,O=/^(start|type|display(style)?|mathvariant|stretchy|fence|separator|accent(under)?|largeop|movablelimits|form|symmetric|[lr]space|m(in|ax)size|width|height|depth|voffset|linethickness|scriptlevel|columnalign|(col|column|row)span)$/;function w(t,e){if(!(t instanceof Element))return new Text(t instanceof Text?t.data:"");let n=e?.(t);if(n)return n;let{localName:i,namespaceURI:s}=t;if(H.test(i))return new Text;let r=new DocumentFragment;if(s===p||D.test(i)){r=s===p?document.createElementNS(p,i):document.createElement(i);for(let{name:o,value:a}of t.attributes)O.test(o)&&r.setAttribute(o,a)}for(let o of t.childNodes)r.append(w(o,e));return r}function u(t){let e=document.createElement("template");e.innerHTML=t;let n=new DocumentFragment;for(let i of e.content.childNodes)n.append(w(i));return n}function E({definitions:t,...e},n){return t.map(i=>({...e,definition:{...i,url:R(i.url,n)}}))}function R(t,e){return new URL(`../${t}`,e).href}function f(t){return new URL(t).pathname.replace(/(\/index)?(\.html?)?\/?$/,"")}function g(t){return f(t)+new URL(t).hash}var T=`:host {
  all: initial !important;
}

:host > * {
  --surface: var(--definienda-surface, #fffefb);
  --text: var(--definienda-text, #201d17);
  --accent: var(--definienda-accent, #8a5a00);
  --border: var(--definienda-border, #ddd6c6);
  position: fixed;
  z-index: 2147483647;
  box-sizing: border-box;
  border: 1px solid var(--border);
  border-radius: 10px;
  background: var(--surface);
  box-shadow: 0 6px 24px #0003;
  color: var(--text);
  font:
    15px/1.5 system-ui,
    sans-serif;
  overflow-wrap: break-word;
}

:host > .dark {
  --surface: var(--definienda-surface, #26241f);
  --text: var(--definienda-text, #eee9dd);
  --accent: var(--definienda-accent, #f2c94c);
  --border: var(--definienda-border, #4a463c);
  color-scheme: dark;
}

[hidden] {
  display: none !important;
}

:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: 2px;
}

.card {
  width: max-content;
  max-width: min(420px, 100% - 16px);
  padding: 12px 16px;
  overflow: auto;
}

.name {
  font-size: 16px;
  font-weight: 650;
}

.definition {
  margin: 2px 0 6px;
}

.definition :is(p, ul, ol, dl, pre, blockquote) {
  margin: 4px 0;
}

.definition :is(ul, ol) {
  padding-left: 24px;
}

math {
  font-family: "STIX Two Math", "Cambria Math", "Latin Modern Math", "DejaVu Math TeX Gyre", math;
  font-size: 1.04em;
}

pre,
math[display="block"] {
  padding: 6px 0;
  overflow: auto hidden;
}

[columnalign="left"] {
  text-align: -webkit-left;
}

[columnalign="right"] {
  text-align: -webkit-right;
}

.source {
  color: var(--accent);
  font-size: 13px;
  font-weight: 550;
  text-decoration: none;
}

.source:hover {
  text-decoration: underline;
}

.source::after {
  content: " \u2192" / "";
}

@media print {
  :host {
    display: none !important;
  }
}
`;var m=class{host=document.createElement("definienda-ui");#e=this.host.attachShadow({mode:"open"});constructor(e=""){x(this.#e,T+e),this.host.lang="en"}reveal(e,n){e.classList.toggle("dark",A(getComputedStyle(n).color)),e.hidden=!1,e.parentNode||this.#e.append(e),this.host.isConnected||document.documentElement.append(this.host)}};function x(t,e){let n=new CSSStyleSheet;n.replaceSync(e),t.adoptedStyleSheets=[...t.adoptedStyleSheets,n]}function l(t,e,...n){let i=document.createElement(t);return i.className=e,i.append(...n),i}function b({term:t,html:e}){return e?u(e):t}function v({definition:{text:t,html:e}}){return l("div","definition",e?u(e):t)}function M({definition:{url:t,title:e}}){let n=e&&f(t)!==f(location.href),i=l("a","source",n?`Defined in ${e}`:"Go to the definition");return i.href=t,i}function A(t){let[e=0,n=0]=t.match(/(?<!\w)[\d.]+/g)?.map(Number)??[];return t.startsWith("rgb")?n>140:e>(t.startsWith("l")?55:.55)}var C=200,d=8,h=class{#e=l("aside","card");#r;#o;#t;#n;constructor(e,n=M){this.#r=e,this.#o=n,this.#e.ariaLabel="Definition",this.#e.onpointerenter=()=>{clearTimeout(this.#n)},this.#e.onpointerleave=({pointerType:i})=>{i!=="touch"&&this.showSoon()},this.#e.onclick=({target:i})=>{i.closest("a")&&this.showSoon()},addEventListener("keydown",({key:i})=>{i==="Escape"&&this.show()}),addEventListener("scroll",this.#i,{capture:!0,passive:!0}),addEventListener("resize",this.#i)}show(e){if(clearTimeout(this.#n),this.#t=e,this.#e.hidden=!0,!e)return;let{entry:n,near:i}=e;this.#e.replaceChildren(l("div","name",b(n)),v(n),this.#o(n)),this.#r.reveal(this.#e,i),this.#i()}showSoon(e){clearTimeout(this.#n),this.#n=setTimeout(()=>{this.show(e)},C)}holds(e){return e.composedPath().includes(this.#e)}refresh(){this.#t?.near.isConnected===!1&&this.show()}#i=()=>{if(!this.#t)return;let{top:e,bottom:n,left:i}=this.#t.bounds(),[s,r]=[e-2*d,innerHeight-n-2*d],{style:o}=this.#e;o.maxHeight=`${Math.max(s,r)}px`;let{offsetWidth:a,offsetHeight:c}=this.#e,N=document.documentElement.clientWidth-a-d;o.left=`${Math.max(d,Math.min(i-2*d,N))}px`,o.top=`${c<=r||r>=s?n+d:e-d-c}px`}};var L=`a.definienda-use:any-link {
  color: inherit;
  text-decoration: underline dotted var(--definienda-use, #c98a00) 2px;
  text-underline-offset: 0.2em;
}

:where(dfn.definienda-term) {
  background: var(--definienda-term, #ffc40047);
}
`;var $="a.definienda-use",y=self,S=new URL("terms.js",document.currentScript.src),z;y.definiendaCards||I();y.definiendaCards=!0;function I(){x(document,L);let t=new m,e=new h(t),n=null,i=!1,s=async(r,o)=>{if(r.target===t.host)return;let a=n=k(r),c=a?await F(a):void 0;a===n&&(e[o](c),a&&!c&&r.type==="click"&&location.assign(a.href))};addEventListener("pointerover",r=>{i=r.pointerType==="touch",i||s(r,"showSoon")}),addEventListener("keydown",()=>i=!1),addEventListener("focusin",r=>{r.target.matches(":focus-visible")&&s(r,"show")}),addEventListener("click",r=>{i&&k(r)?(r.preventDefault(),r.stopPropagation(),s(r,"show")):r.target!==t.host&&(n=null,e.show())},{capture:!0})}function k({target:t}){return t instanceof Element?t.closest($):null}async function F(t){let e=(await(z??=G())).get(g(t.href));return e&&{entry:e,near:t,bounds:()=>t.getBoundingClientRect()}}async function G(){await new Promise(e=>{let n=document.createElement("script");n.src=S.href,n.onload=n.onerror=e,document.head.append(n)});let t=y.definiendaTerms?.terms.flatMap(e=>E(e,S));return new Map(t?.map(e=>[g(e.definition.url),e]))}})();
