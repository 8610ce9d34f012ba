"use strict";(()=>{var Y="[role=tabpanel],[hidden=until-found],[class*=tab-pane],[class*=tab-content],.tabcontent,.tabbed-block,.tabbed-content,.collapse,.accordion-content,.accordion-panel,.carousel-item,.toggle-content,.reveal section",H="[aria-expanded],[data-toggle],[data-bs-toggle],[role=tab],[onclick],.accordion,.collapsible,details[data-collapsed] > summary";function J(n){let e=CSS.escape(n.id),t=`[aria-controls~="${e}"],[popovertarget="${e}"],[commandfor="${e}"],[data-target="#${e}"],[data-bs-target="#${e}"],:is(${H})[href="#${e}"],[onclick*="'${e}'"],[onclick*="'#${e}'"],[onclick*='"${e}"']`,o=n.previousElementSibling,i=[o,o?.matches("h1,h2,h3,h4,h5,h6")?o.firstElementChild:null];return(e?document.querySelector(t):null)??i.find(r=>r?.matches(`${H},input + label`))}function A(n,e=n){C(n);let t=()=>{n.scrollIntoView({block:"center",behavior:"instant"});let{top:o,height:i}=n.getBoundingClientRect();if(!(i<innerHeight/2&&o>0))for(let r=n;r;r=r.parentElement){let s=r.getBoundingClientRect(),d=(Math.max(0,s.top)+Math.min(innerHeight,s.bottom))/2,l=r===document.scrollingElement,f=e.getBoundingClientRect().top-(l?innerHeight/2:d);r.scrollBy({top:f,behavior:"instant"})}};t(),n.getClientRects().length||requestAnimationFrame(t)}function C(n){let e=n.parentElement;if(e){if(C(e),n instanceof HTMLDetailsElement)n.open=!0;else if(Q(n)){let t=[...e.children].filter(r=>r.matches(Y)).indexOf(n),o=r=>r?.querySelectorAll(":scope > input,:scope > * > [role=tab]")[t],i=J(n)??o(e)??o(e.parentElement);i instanceof HTMLElement&&i.click()}}}function Q(n){let{display:e,contentVisibility:t,visibility:o,opacity:i,height:r}=getComputedStyle(n);return e==="none"||t==="hidden"||o!=="visible"||i==="0"||r==="0px"}function R(){let[n]=performance.getEntriesByType("navigation");return/back|reload/.test(n?.type??"")}var Z="dfn,.definienda-anchor,.firstterm,[id^=term-]";function P(){let n=()=>{let o=document.getElementById(ee());o?.matches(Z)&&A(o)},e=()=>setTimeout(n);if(addEventListener("click",o=>{let i=o.composedPath().find(r=>r instanceof HTMLAnchorElement);setTimeout(()=>{i?.href===location.href&&n()})}),R())return;e();let t=!1;for(let o of["wheel","pointerdown","keydown"])addEventListener(o,()=>t=!0,{once:!0,passive:!0});addEventListener("load",()=>t||e())}function ee(){try{return decodeURIComponent(location.hash.slice(1))}catch{return""}}function O({definitions:n,...e},t){return n.map(o=>({...e,glossaryUrl:e.id&&new URL(`glossary.html#${e.id}`,t).href,definition:{...o,url:te(o.url,t)}}))}function te(n,e){return new URL(`../${n}`,e).href}function m(n){return new URL(n).pathname.replace(/(\/index)?(\.html?)?\/?$/,"")}function v(n){return m(n)+new URL(n).hash}var h=class{#e;#t;constructor(e){this.#e=e}entryOf=async({href:e,pathname:t})=>{let o=await(this.#t??=this.#n());o||(this.#t=void 0);let i=o?.get(v(e));return i&&t===location.pathname&&(i.definition.url=e),i};async#n(){await new Promise(o=>{let i=document.createElement("script");i.src=this.#e.href,i.onload=i.onerror=o,document.head.append(i)});let{definiendaTerms:e}=self,t=e?.terms.flatMap(o=>O(o,this.#e));return t&&new Map(t.map(o=>[v(o.definition.url),o]))}};var w="http://www.w3.org/1998/Math/MathML",ne=/^(p|div|[uod]l|li|d[td]|blockquote|table|t[rhd]|em|strong|[bi]|dfn|code|pre|su[bp]|br)$/,oe=/^(annotation|script|style)/,ie=/^(start|reversed|value|type|display(style)?|mathvariant|stretchy|fence|separator|accent(under)?|largeop|movablelimits|form|symmetric|[lr]space|m(in|ax)size|width|height|depth|voffset|linethickness|scriptlevel|columnalign|(col|column|row)span)$/;function D(n,e){if(!(n instanceof Element))return new Text(n instanceof Text?n.data:"");let t=e?.(n);if(t)return t;let{localName:o,namespaceURI:i}=n;if(oe.test(o))return new Text;let r=new DocumentFragment;if(i===w||ne.test(o)){r=i===w?document.createElementNS(w,o):document.createElement(o);for(let{name:s,value:d}of n.attributes)ie.test(s)&&r.setAttribute(s,d)}for(let s of n.childNodes)r.append(D(s,e));return r}function u(n,e){let t=document.createElement("template");t.innerHTML=n;let o=new DocumentFragment;for(let i of t.content.childNodes)o.append(D(i,e));return o}function $(n){try{return n(localStorage)}catch{return}}var N="definienda-scheme",I="(prefers-color-scheme: dark)",re=300;function p(n){if(!n)return U(getComputedStyle(document.body).color);let{backgroundColor:e}=getComputedStyle(n);return/^rgba|\//.test(e)?p(n.parentElement):!U(e)}function se(n){let e,t=()=>{clearTimeout(e),e=setTimeout(n,re)},o=new MutationObserver(t);o.observe(document.documentElement,{attributes:!0}),o.observe(document.body,{attributes:!0}),matchMedia(I).addEventListener("change",t)}function F(){let n=()=>{let e=p(document.querySelector("main,[role=main]")??document.body);$(t=>{e===matchMedia(I).matches?t.removeItem(N):t.setItem(N,e?"dark":"light")})};n(),se(n),addEventListener("beforeunload",n)}function U(n){let[e=0,t=0]=n.match(/(?<!\w)[\d.]+/g)?.map(Number)??[];return n.startsWith("rgb")?t>140:e>(n.startsWith("l")?55:.55)}var B=`:host {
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
`;var g=class{host=document.createElement("definienda-ui");frame=a("div","frame");constructor(e=""){let t=this.host.attachShadow({mode:"open"});L(t,B+e),t.append(this.frame),this.host.lang="en",T(this.#e)}reveal(e,t){e.classList.toggle("dark",p(t)),e.hidden=!1,e.parentNode||this.frame.append(e),this.host.isConnected||document.documentElement.append(this.host),this.#e()}#e=()=>{if(!visualViewport)return;let{offsetLeft:e,offsetTop:t,width:o,height:i,scale:r}=visualViewport,s=Math.min(1,r);this.frame.style.cssText=`left:${e}px;top:${t}px;width:${o*s}px;height:${i*s}px;scale:${1/s}`}};function T(n){visualViewport?.addEventListener("resize",n),visualViewport?.addEventListener("scroll",n)}function K(n){return n.composedPath()[0].matches(":read-write,select")}function L(n,e){let t=new CSSStyleSheet;t.replaceSync(e),n.adoptedStyleSheets=[...n.adoptedStyleSheets,t]}function a(n,e,...t){let o=document.createElement(n);return o.className=e,o.append(...t),o}function q({term:n,html:e}){return e?u(e):n}function z({definition:{text:n,html:e},glossaryUrl:t}){return a("div","definition",e?u(e,i=>{if(i.localName!=="img"||!t)return;let r=a("img","");return r.alt=i.getAttribute("alt")??"",r.src=new URL(`./${i.getAttribute("src")??""}`,t).href,r}):n)}function G({definition:{url:n,title:e,titleHtml:t}}){let o=e&&m(n)!==m(location.href)?a("a","source","Defined in ",t?u(t):e):a("a","source","Go to the definition");return o.href=n,o}var ce=200,c=8,de={ArrowLeft:[-40,0],ArrowRight:[40,0],ArrowUp:[0,-40],ArrowDown:[0,40],PageUp:[0,-120],PageDown:[0,120],Home:[0,-1e6],End:[0,1e6]},y=class{element=a("aside","card");#e;#t;#n;#o;constructor(e,t=G){this.#e=e,this.#t=t,this.element.ariaLabel="Definition",this.element.onpointerenter=()=>{clearTimeout(this.#o)},this.element.onpointerleave=({pointerType:o})=>{o!=="touch"&&this.showSoon()},this.element.onclick=({target:o})=>{o.closest("a")&&this.show()},addEventListener("keydown",this.#s,{capture:!0}),addEventListener("scroll",this.#i,{capture:!0,passive:!0}),this.element.addEventListener("load",this.#i,{capture:!0}),T(this.#i)}show(e){if(clearTimeout(this.#o),this.#n=void 0,this.element.hidden=!0,!e)return;let{entry:t,near:o}=e,i=z(t),r=a("div","links",this.#t(t));t.glossaryUrl&&(r.appendChild(a("a","","Glossary")).href=t.glossaryUrl),this.#n={...e,definition:i},this.element.replaceChildren(a("div","name",q(t)),i,r),this.element.style.cssText="",this.#e.reveal(this.element,o);let s=i.scrollWidth-i.clientWidth;this.element.style.setProperty("--more",`${s&&s+2*c}px`),this.#i()}showSoon(e){clearTimeout(this.#o),this.#o=setTimeout(()=>{let t=this.#n?.hasFocus??this.element.querySelector(":focus-visible");(e??!t)&&this.show(e)},ce)}holds(e){return e.composedPath().includes(this.element)}refresh(){this.#n?.near.isConnected===!1&&this.show()}#s=e=>{e.key==="Escape"&&this.show();let[t,o]=[this.#n?.definition,de[e.key]];!t||!o||e.altKey||e.metaKey||K(e)||V(t)[o[0]?0:1]&&(t.scrollBy(...o),e.preventDefault(),e.stopPropagation())};#i=()=>{if(!this.#n)return;let{bounds:e,definition:t}=this.#n,{frame:o}=this.#e,[i,r]=[e(),o.getBoundingClientRect()],s=o.offsetWidth/r.width,[d,l]=[(i.top-r.top)*s,(i.bottom-r.top)*s],[f,x]=[d-2*c,o.offsetHeight-l-2*c],{style:b}=this.element;b.maxHeight=`${Math.max(f,x)}px`;let{offsetWidth:j,offsetHeight:k}=this.element,X=(i.left-r.left)*s-2*c;b.left=`${Math.max(c,Math.min(X,o.offsetWidth-j-c))}px`,b.top=`${k<=x||x>=f?l+c:d-c-k}px`,t.tabIndex=V(t).includes(!0)?0:-1}};function V(n){return[n.scrollWidth>n.clientWidth,n.scrollHeight>n.clientHeight]}var S="a.definienda-use",le=1e3,E=class{#e=new g;#t=new y(this.#e);#n;#o;#s;#i;#r=!1;constructor(e){this.#n=e}listen(){addEventListener("pointermove",this.#c,{passive:!0}),addEventListener("pointerdown",this.#d,{capture:!0,passive:!0}),addEventListener("click",this.#l,{capture:!0}),addEventListener("focusin",this.#f),addEventListener("keydown",this.#m)}close(){this.#a(void 0,"show")}#c=e=>{let t=M(e);e.pointerType==="touch"||t===this.#s||(this.#s=t,this.#t.holds(e)||this.#a(t,"showSoon"))};#d=({pointerType:e})=>{this.#r=e==="touch"};#l=e=>{if(this.#t.holds(e))return;let t=this.#r?M(e):void 0;if(!t){this.close();return}e.preventDefault(),e.stopPropagation();let o=new Promise(i=>setTimeout(i,le));Promise.race([this.#a(t,"show"),o]).then(i=>{i||t!==this.#o||(this.#r=!1,t.click())})};#f=e=>{let t=M(e),o=e.relatedTarget===this.#e.host&&t===this.#i;this.#t.holds(e)||o||(this.#i=t,e.target.matches(":focus-visible")&&this.#a(t,"show"))};#m=e=>{this.#r=!1;let t=this.#i;if(!t)return;let{element:o}=this.#t,i=[...o.querySelectorAll("a,[tabindex='0']")],[r]=e.composedPath();e.key==="Escape"&&this.#t.holds(e)&&t.focus({preventScroll:!0}),!(e.key!=="Tab"||o.hidden||!o.isConnected)&&(r===(e.shiftKey?i[0]:t)?(e.preventDefault(),(e.shiftKey?t:i[0])?.focus()):r===i.at(-1)&&!e.shiftKey&&(t.focus(),this.#t.show()))};async#a(e,t){this.#o=e;let o=e&&await this.#n(e),i=e&&o&&{entry:o,near:e,bounds:()=>e.getBoundingClientRect()};return i&&t==="show"&&!this.#r&&(i.hasFocus=!0),e===this.#o&&this.#t[t](i),!!i}};function M({target:n}){return n instanceof Element?n.closest(S)??void 0:void 0}var W=`/* Safari before 26.2 drops a text-decoration shorthand that has a style or a thickness. */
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
`;var _=self;if(!_.definiendaCards){_.definiendaCards=!0,L(document,W);let{src:n}=document.currentScript,e=new h(new URL("terms.js",n));new E(e.entryOf).listen();let t=()=>{let o=document.querySelector(S);o&&e.entryOf(o)};addEventListener("touchstart",t,{once:!0,passive:!0}),P(),F()}})();
