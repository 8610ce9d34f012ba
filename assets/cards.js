"use strict";(()=>{var ie="[role=tabpanel],[hidden=until-found],[class*=tab-pane],[class*=tab-content],.tabcontent,.tabbed-block,.tabbed-content,.collapse,.accordion-content,.accordion-panel,.carousel-item,.toggle-content,.reveal section,.myst-tab-item-text>div",H="[aria-expanded],[data-toggle],[data-bs-toggle],[role=tab],[onclick],.accordion,.collapsible,details[data-collapsed]>summary";function re(n){let e=CSS.escape(n.id),t=`[aria-controls~="${e}"],[popovertarget="${e}"],[commandfor="${e}"],[data-target="#${e}"],[data-bs-target="#${e}"],:is(${H})[href="#${e}"],[onclick*="'${e}'"],[onclick*="'#${e}'"],[onclick*='"${e}"']`,o=n.previousElementSibling,i=[o,o?.matches("h1,h2,h3,h4,h5,h6")?o.firstElementChild:null];return(e?document.querySelector(t):null)??i.find(r=>r?.matches(`${H},input+label`))}function C(n,e=n){O(n);let t=()=>{n.scrollIntoView({block:"center",behavior:"instant"});let{top:o,height:i}=n.getBoundingClientRect();if(!(i<innerHeight/2&&o>0))for(let r=n;r;r=r.parentElement){let s=r.getBoundingClientRect(),c=(Math.max(0,s.top)+Math.min(innerHeight,s.bottom))/2,f=r===document.scrollingElement,u=e.getBoundingClientRect().top-(f?innerHeight/2:c);r.scrollBy({top:u,behavior:"instant"})}};t(),n.getClientRects().length||requestAnimationFrame(t)}function O(n){let e=n.parentElement;if(e){if(O(e),n instanceof HTMLDetailsElement)n.open=!0;else if(se(n)){let t=[...e.children].filter(r=>r.matches(ie)).indexOf(n),o=r=>r?.querySelectorAll(":scope>input,:scope>*>[role=tab],:scope>.myst-tab-set-row>*")[t],i=re(n)??o(e)??o(e.closest(".myst-tab-set")??e.parentElement);i instanceof HTMLElement&&i.click()}}}function se(n){let{display:e,contentVisibility:t,visibility:o,opacity:i,height:r}=getComputedStyle(n);return e==="none"||t==="hidden"||o!=="visible"||i==="0"||r==="0px"}function A(){let[n]=performance.getEntriesByType("navigation");return/back|reload/.test(n?.type??"")}var ae="dfn,.definienda-anchor,.definienda-symbol,.firstterm,[id^=term-]";function P(){let n=()=>{let o=document.getElementById(ce());o?.matches(ae)&&C(o)},e=()=>setTimeout(n);if(addEventListener("click",o=>{let i=o.composedPath().find(r=>r instanceof HTMLAnchorElement);setTimeout(()=>{i?.href===location.href&&n()})}),A())return;e();let t=!1;for(let o of["wheel","pointerdown","keydown"])addEventListener(o,()=>t=!0,{once:!0,passive:!0});addEventListener("load",()=>t||e())}function ce(){try{return decodeURIComponent(location.hash.slice(1))}catch{return""}}function $({definitions:n,...e},t){return n.map(o=>({...e,glossaryUrl:e.id&&new URL(`glossary.html#${e.id}`,t).href,definition:{...o,url:de(o.url,t)}}))}function de(n,e){return new URL(`../${n}`,e).href}function h(n){return new URL(n).pathname.replace(/(\/index)?(\.html?)?\/?$/,"")}function L(n){return h(n)+new URL(n).hash}var p=class{#e;#t;constructor(e){this.#e=e}entryOf=async({href:e,pathname:t})=>{let o=await(this.#t??=this.#n());o||(this.#t=void 0);let i=o?.get(L(e));return i&&t===location.pathname&&(i.definition.url=e),i};async#n(){await new Promise(o=>{let i=document.createElement("script");i.src=this.#e.href,i.onload=i.onerror=o,document.head.append(i)});let{definiendaTerms:e}=self,t=e?.terms.flatMap(o=>$(o,this.#e));return t&&new Map(t.map(o=>[L(o.definition.url),o]))}};var M="http://www.w3.org/1998/Math/MathML",le=/^(p|div|[uod]l|li|d[td]|blockquote|table|t[rhd]|em|strong|[bi]|dfn|code|pre|su[bp]|br)$/,me=/^(annotation|script|style)/,fe=/^(start|reversed|value|type|display(style)?|mathvariant|stretchy|fence|separator|accent(under)?|largeop|movablelimits|form|symmetric|[lr]space|m(in|ax)size|width|height|depth|voffset|linethickness|scriptlevel|columnalign|(col|column|row)span)$/;function D(n,e){if(!(n instanceof Element))return new Text(n instanceof Text?n.data:"");let t=e?.(n);if(t)return t;let{localName:o,namespaceURI:i}=n;if(me.test(o))return new Text;let r=new DocumentFragment;if(i===M||le.test(o)){r=i===M?document.createElementNS(M,o):document.createElement(o);for(let{name:s,value:c}of n.attributes)fe.test(s)&&r.setAttribute(s,c)}for(let s of n.childNodes)r.append(D(s,e));return r}function m(n,e){let t=document.createElement("template");t.innerHTML=n;let o=new DocumentFragment;for(let i of t.content.childNodes)o.append(D(i,e));return o}function F(n){try{return n(localStorage)}catch{return}}var I="definienda-scheme",U="(prefers-color-scheme: dark)",ue=600;function g(n){if(!n)return N(getComputedStyle(document.body).color);let{backgroundColor:e}=getComputedStyle(n);return/^rgba|\//.test(e)?g(n.parentElement):!N(e)}function he(n){let e,t=()=>{clearTimeout(e),e=setTimeout(n,ue)},o=new MutationObserver(t);o.observe(document.documentElement,{attributes:!0}),o.observe(document.body,{attributes:!0}),matchMedia(U).addEventListener("change",t)}function B(){let n=()=>{let e=g(document.querySelector("main,[role=main]")??document.body);F(t=>{e===matchMedia(U).matches?t.removeItem(I):t.setItem(I,e?"dark":"light")})};n(),he(n),addEventListener("beforeunload",n)}function N(n){let[e=0,t=0]=n.match(/(?<!\w)[\d.]+/g)?.map(Number)??[];return n.startsWith("rgb")?t>140:e>(n.startsWith("l")?55:.55)}var q=`:host {
  all: initial !important;
}

.frame {
  position: fixed;
  z-index: 2147483647;
  transform-origin: 0 0;
  pointer-events: none;
}

.frame > * {
  --surface: var(--definienda-surface, #fffefb);
  --text: var(--definienda-text, #201d17);
  --accent: var(--definienda-accent, #8a5a00);
  --border: var(--definienda-border, #ddd6c6);
  position: absolute;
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
  pointer-events: auto;
}

.frame > .dark {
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
  display: flex;
  flex-direction: column;
  width: max-content;
  max-width: min(420px + var(--more, 0px), 720px, 100% - 16px);
  padding: 12px 16px;
}

.name {
  font-size: 16px;
  font-weight: 650;
}

.definition {
  padding: 2px 0 6px;
  overflow: auto;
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

math[display="block"] {
  min-width: max-content;
  padding: 6px 0;
}

code,
pre {
  font:
    13px/1.5 ui-monospace,
    monospace;
}

img {
  max-width: 100%;
}

td,
th {
  padding: 0 12px 0 0;
  text-align: start;
}

[columnalign="left"] {
  text-align: -webkit-left;
}

[columnalign="right"] {
  text-align: -webkit-right;
}

.links {
  display: flex;
  justify-content: space-between;
  gap: 24px;
}

a {
  padding: 3px 0;
  color: var(--accent);
  font-size: 13px;
  font-weight: 550;
  text-decoration: none;
}

.source + a {
  flex: none;
}

a:hover {
  text-decoration: underline;
}

.source::after {
  content: "\\a0\u2192" / "";
}

@media print {
  :host {
    display: none !important;
  }
}
`;function ge(){return!!document.querySelector("[content=mystmd]")}var y=class{host=document.createElement("definienda-ui");frame=a("div","frame");constructor(e=""){let t=this.host.attachShadow({mode:"open"});k(t,q+e),t.append(this.frame),this.host.lang="en",S(this.#e)}reveal(e,t){e.classList.toggle("dark",g(t)),e.hidden=!1,e.parentNode||this.frame.append(e),this.host.isConnected||document[ge()?"body":"documentElement"].append(this.host),this.#e()}#e=()=>{if(!visualViewport)return;let{offsetLeft:e,offsetTop:t,width:o,height:i,scale:r}=visualViewport,s=Math.min(1,r);this.frame.style.cssText=`left:${e}px;top:${t}px;width:${o*s}px;height:${i*s}px;scale:${1/s}`}};function S(n){visualViewport?.addEventListener("resize",n),visualViewport?.addEventListener("scroll",n)}function K(n){return n.composedPath()[0].matches(":read-write,select")}function k(n,e){let t=new CSSStyleSheet;t.replaceSync(e),n.adoptedStyleSheets=[...n.adoptedStyleSheets,t]}function a(n,e,...t){let o=document.createElement(n);return o.className=e,o.append(...t),o}function z({term:n,html:e,aliases:t}){return[e?m(e):n,t?.length?` (${t.join(", ")})`:""]}function _({definition:{text:n,html:e},glossaryUrl:t}){return a("div","definition",e?m(e,i=>{if(i.localName!=="img"||!t)return;let r=a("img","");return r.alt=i.getAttribute("alt")??"",r.src=new URL(`./${i.getAttribute("src")??""}`,t).href,r}):n)}function G({definition:{url:n,title:e,titleHtml:t}}){let o=e&&h(n)!==h(location.href)?a("a","source","Defined in ",t?m(t):e):a("a","source","Go to the definition");return o.href=n,o}var ye=200,l=8,be={ArrowLeft:[-40,0],ArrowRight:[40,0],ArrowUp:[0,-40],ArrowDown:[0,40],PageUp:[0,-120],PageDown:[0,120],Home:[0,-1e6],End:[0,1e6]},b=class{element=a("aside","card");#e;#t;#n;#o;constructor(e,t=G){this.#e=e,this.#t=t,this.element.ariaLabel="Definition",this.element.onpointerenter=()=>{clearTimeout(this.#o)},this.element.onpointerleave=({pointerType:o})=>{o!=="touch"&&this.showSoon()},this.element.onclick=({target:o})=>{o.closest("a")&&this.show()},addEventListener("keydown",this.#s,{capture:!0}),addEventListener("scroll",this.#i,{capture:!0,passive:!0}),this.element.addEventListener("load",this.#i,{capture:!0}),S(this.#i)}show(e){if(clearTimeout(this.#o),this.#n=void 0,this.element.hidden=!0,!e)return;let{entry:t,near:o}=e,i=typeof t=="function",r=i?t():_(t);if(this.#n={...e,definition:r},this.element.replaceChildren(r),!i){let c=a("div","links",this.#t(t));t.glossaryUrl&&(c.appendChild(a("a","","Glossary")).href=t.glossaryUrl),r.before(a("div","name",...z(t))),r.after(c)}this.element.style.cssText="",this.#e.reveal(this.element,o);let s=r.scrollWidth-r.clientWidth;this.element.style.setProperty("--more",`${s&&s+2*l}px`),this.#i()}showSoon(e){clearTimeout(this.#o),this.#o=setTimeout(()=>{let t=this.#n?.hasFocus??this.element.querySelector(":focus-visible");(e??!t)&&this.show(e)},ye)}holds(e){return e.composedPath().includes(this.element)}refresh(){this.#n?.near.isConnected===!1&&this.show()}#s=e=>{e.key==="Escape"&&this.show();let[t,o]=[this.#n?.definition,be[e.key]];!t||!o||e.altKey||e.metaKey||K(e)||V(t)[o[0]?0:1]&&(t.scrollBy(...o),e.preventDefault(),e.stopPropagation())};#i=()=>{if(!this.#n)return;let{bounds:e,definition:t}=this.#n,{frame:o}=this.#e,[i,r]=[e(),o.getBoundingClientRect()],s=o.offsetWidth/r.width,[c,f]=[(i.top-r.top)*s,(i.bottom-r.top)*s],[u,w]=[c-2*l,o.offsetHeight-f-2*l],{style:T}=this.element;T.maxHeight=`${Math.max(u,w)}px`;let{offsetWidth:ne,offsetHeight:R}=this.element,oe=(i.left-r.left)*s-2*l;T.left=`${Math.max(l,Math.min(oe,o.offsetWidth-ne-l))}px`,T.top=`${R<=w||w>=u?f+l:c-l-R}px`,t.tabIndex=V(t).includes(!0)?0:-1}};function V(n){return[n.scrollWidth>n.clientWidth,n.scrollHeight>n.clientHeight]}function W(n){let e=a("dl","definition symbols");for(let[t,o,i]of n)i.replaceChildren(m(o)),e.append(a("dt","",m(t)),a("dd","",i));return e}function E(n){let e=n.querySelector(".katex-html,mjx-math,svg,img")??n.querySelector("math")??n,t=new Range;t.selectNodeContents(e.querySelector(":scope > semantics")??e);let o=t.getBoundingClientRect();return o.width?o:e.getBoundingClientRect()}var d="[data-definienda-symbols]",j=6,Ee=40;function Y(n){let e=n.dataset.definiendaSymbols?.split(" ").flatMap(t=>{let{name:o,meaning:i}=document.getElementById(t)?.dataset??{},r=a("a","source");return r.href=new URL(`#${t}`,location.href).href,o&&i?[[o,i,r]]:[]});return e?.length?()=>W(e):void 0}function J(n,{clientX:e}){let{left:t,right:o}=E(n);return e<t-j||e>o+j}function Q(n){let[e,t]=[n.key,n.target],o={ArrowLeft:-1,ArrowRight:1}[e];if(e==="Tab"&&X(`h1,h2,h3,h4,h5,h6,${d}`).forEach((c,f,u)=>{c.matches(d)&&!u[f-1]?.matches(d)&&(c.tabIndex=0)}),!o||n.altKey||n.metaKey||!t.matches(d))return;n.preventDefault(),n.stopPropagation();let{scrollLeft:i}=t;t.scrollBy({left:o*Ee,behavior:"instant"});let r=X(d),s=r[r.indexOf(t)+o];!s||t.scrollLeft!==i||(s.tabIndex<0&&(s.tabIndex=-1),s.focus())}function X(n){return[...document.querySelectorAll(n)].filter(t=>t.getClientRects().length)}var Z=`.symbols {
  display: grid;
  grid-template-columns: fit-content(50%) auto;
  align-items: baseline;
  gap: 0 14px;
  margin: -6px -4px;
  padding: 4px;
}

.symbols dd {
  margin: 0;
}

.symbols a {
  display: block;
  color: inherit;
  font: inherit;
}

.symbols a::after {
  color: var(--accent);
}

.symbols :is(dt > math, dt > code) {
  font-size: 16px;
}
`;var v="a.definienda-use",ve=1e3,x=class{#e=new y(Z);#t=new b(this.#e);#n;#o;#s;#i;#c;#r=!1;constructor(e,t){this.#n=e,this.#o=o=>we(o)??t?.(o)}listen(){addEventListener("pointermove",this.#d,{passive:!0}),addEventListener("pointerdown",this.#l,{capture:!0,passive:!0}),addEventListener("pointerup",this.#m,{capture:!0,passive:!0}),addEventListener("click",this.#f,{capture:!0}),addEventListener("focusin",this.#u),addEventListener("keydown",this.#h),document.addEventListener("keydown",Q,{capture:!0})}close(){this.#a(void 0,"show")}#d=e=>{let t=e.buttons?void 0:this.#o(e);e.pointerType==="touch"||t===this.#i||(this.#i=t,this.#t.holds(e)||this.#a(t,"showSoon"))};#l=({pointerType:e})=>{this.#r=e==="touch"};#m=e=>{let t=this.#o(e);this.#r&&t?.matches(d)&&this.#a(t,"show")};#f=e=>{let t=this.#o(e);if(this.#t.holds(e)||t?.matches(d))return;if(!t||!this.#r){this.close();return}e.preventDefault(),e.stopPropagation();let o=new Promise(i=>setTimeout(i,ve));Promise.race([this.#a(t,"show"),o]).then(i=>{i||t!==this.#s||(this.#r=!1,t.click())})};#u=e=>{let[t,o]=[this.#o(e),e.target],i=e.relatedTarget===this.#e.host&&t===this.#c;this.#t.holds(e)||i||(this.#c=t===o?t:void 0,o.matches(":focus-visible")&&this.#a(t,"show"))};#h=e=>{this.#r=!1;let t=this.#c;if(!t)return;let{element:o}=this.#t,i=[...o.querySelectorAll("a,[tabindex='0']")],[r]=e.composedPath();e.key==="Escape"&&this.#t.holds(e)&&t.focus({preventScroll:!0}),!(e.key!=="Tab"||o.hidden||!o.isConnected)&&(r===(e.shiftKey?i[0]:t)?(e.preventDefault(),(e.shiftKey?t:i[0])?.focus()):r===i.at(-1)&&!e.shiftKey&&(t.focus(),this.#t.show()))};async#a(e,t){this.#s=e;let o=e instanceof HTMLAnchorElement?await this.#n(e):e&&Y(e),i=e&&o&&{entry:o,near:e,bounds:()=>e.matches(v)?e.getBoundingClientRect():E(e)};return i&&t==="show"&&!this.#r&&(i.hasFocus=!0),e===this.#s&&this.#t[t](i),!!i}};function we(n){let{target:e}=n,t=e instanceof Element&&e.closest(`${v},${d}`),o=t&&n instanceof MouseEvent&&t.matches(d)&&J(t,n);return t&&!o?t:void 0}var ee=`/* Safari before 26.2 drops a text-decoration shorthand that has a style or a thickness. */
a.definienda-use:any-link {
  color: inherit;
  text-decoration-line: underline;
  text-decoration-style: dotted;
  text-decoration-color: var(--definienda-use, #c98a00);
  text-decoration-thickness: 2px;
  text-underline-offset: 0.2em;
}

:where(dfn.definienda-term) {
  background: var(--definienda-term, #ffc40047);
}

:where([data-definienda-symbols]) {
  cursor: help;
}

/* It is empty, so this is a bar before the formula that takes no room. */
:where(.definienda-symbol:target) {
  box-shadow: -2px 0 0 1.5px var(--definienda-use, #c98a00);
}
`;var te=self;if(!te.definiendaCards){te.definiendaCards=!0,k(document,ee);let{src:n}=document.currentScript,e=new p(new URL("terms.js",n));new x(e.entryOf).listen();let t=()=>{let o=document.querySelector(v);o&&e.entryOf(o)};addEventListener("touchstart",t,{once:!0,passive:!0}),P(),B()}})();
