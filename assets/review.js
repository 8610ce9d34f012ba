"use strict";(()=>{var Y="http://www.w3.org/1998/Math/MathML",$e=/^(p|div|[uod]l|li|d[td]|blockquote|table|t[rhd]|em|strong|[bi]|dfn|code|pre|su[bp]|br)$/,De=/^(annotation|script|style)/,He=/^(start|reversed|value|type|display(style)?|mathvariant|stretchy|fence|separator|accent(under)?|largeop|movablelimits|form|symmetric|[lr]space|m(in|ax)size|width|height|depth|voffset|linethickness|scriptlevel|columnalign|(col|column|row)span)$/;function ce(n,e){if(!(n instanceof Element))return new Text(n instanceof Text?n.data:"");let t=e?.(n);if(t)return t;let{localName:o,namespaceURI:r}=n;if(De.test(o))return new Text;let i=new DocumentFragment;if(r===Y||$e.test(o)){i=r===Y?document.createElementNS(Y,o):document.createElement(o);for(let{name:s,value:c}of n.attributes)He.test(s)&&i.setAttribute(s,c)}for(let s of n.childNodes)i.append(ce(s,e));return i}function A(n,e){let t=document.createElement("template");t.innerHTML=n;let o=new DocumentFragment;for(let r of t.content.childNodes)o.append(ce(r,e));return o}function le(n,e){let t=new CSSStyleSheet;t.replaceSync(e),n.adoptedStyleSheets=[...n.adoptedStyleSheets,t]}function p(n,e,...t){let o=document.createElement(n);return o.className=e,o.append(...t),o}var z="definienda-review-1:";function F(n){try{return JSON.parse(localStorage.getItem(z+n)??"null")??void 0}catch{return}}function O(n,e){try{return e===void 0?localStorage.removeItem(z+n):localStorage.setItem(z+n,JSON.stringify(e)),!0}catch{return!1}}function me(n,e){addEventListener("storage",t=>{t.key===z+n&&e()})}var Ie=String.raw`"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\[^]|[^"\\])*"|'[^']*'`,Ae=new RegExp(String.raw`${Ie}|#[^\r\n]*|\r?\n|[\w-]+|[^]`,"g"),Ne=100,W=class{#e;#t;#n;constructor(e){this.#t=e.startsWith("\uFEFF")?"\uFEFF":"",this.#n=e.includes(`\r
`)?`\r
`:`
`;let t=e.slice(this.#t.length).replaceAll(`\r
`,`
`);this.#e=X(t&&!t.endsWith(`
`)?`${t}
`:t)}toString(){let e=this.#e.map(t=>t.text).join("");return this.#t+e.replaceAll(`
`,this.#n)}setFlag(e,t,o){t!==o&&pe(this.#i(e),()=>String(o))}setList(e,t,o){L(t,o)||fe(this.#i(e),t,o)}setLists(e,t,o){if(L([...t],[...o]))return;let r=this.#o(e)?new Map:t;this.#e.some(({table:d})=>d===e)||this.#r(`[${e}]
`);let i=({table:d,kind:l})=>d===e&&l==="pair",s=N(this.#e,({table:d,kind:l})=>d===e&&l!=="blank"),c=[...o.keys()].filter(d=>!r.has(d)),a=d=>({text:`${je(d)} = []
`,kind:"pair",key:d,table:e});this.#e.splice(s+1,0,...c.map(a));for(let d of this.#e.filter(i)){let[l=[],g]=[r.get(d.key),o.get(d.key)];g?L(l,g)||fe(d,l,g):d.text=""}}setTables(e,t,o){let r=d=>Re(e,d),[i,s]=[t.map(r),new Set(o.map(r))];if(L([...new Set(i)].sort(),[...s].sort()))return;let c=this.#o(e)?[]:i,a=-1;this.#e=this.#e.filter(({table:d,kind:l,text:g})=>d!==e?!0:(l==="header"&&a++,s.has(c[a]??"")||l==="blank"&&g.trim()!==""));for(let d of c)s.delete(d);for(let d of s)this.#r(d)}#i(e){let t=this.#e.filter(({table:a,kind:d})=>!a&&d==="pair"),o=t.find(a=>a.key===e);if(o)return o;let r=({table:a})=>!a,i=t.length?N(this.#e,a=>a===t.at(-1)):this.#e.every(r)?this.#e.length-1:N(this.#e,a=>r(a)&&!a.text.trim()),s={text:`${e} = []
`,kind:"pair",key:e},c=!t.length&&i+1<this.#e.length?X(`
`):[];return this.#e.splice(i+1,0,s,...c),s}#o(e){let t=this.#e.filter(o=>!o.table&&o.kind==="pair"&&o.key===e);for(let o of t){let r=Z(o.text).filter(R);Object.assign(o,{kind:"blank",text:r.map(i=>`${i}
`).join("")})}return t.length>0}#r(e){let t=this.#e[N(this.#e,({text:o})=>o!=="")];t?.text.trim()&&this.#e.push({...t,kind:"blank",text:`
`}),this.#e.push(...X(e))}};function X(n){let e=[],[t,o]=[[],0],r;for(let i of Z(n)){if(t.push(i),(i==="["||i==="{")&&o++,(i==="]"||i==="}")&&o--,i!==`
`||o>0)continue;let s=t.filter(d=>d.trim()&&!R(d)),c=s.length===0?"blank":s[0]==="["?"header":"pair",a=Ue(s.find(d=>d!=="[")??"");c==="header"&&(r=a),e.push({text:t.join(""),kind:c,key:a,table:r}),t=[]}return e}function pe(n,e){let t=Z(n.text),o=t.indexOf("=")+1,r=N(t,s=>s.trim()!==""&&!R(s))+1,i=e(t.slice(o,r));n.text=[...t.slice(0,o)," ",i,...t.slice(r)].join("")}function fe(n,e,t){let[o,r]=[new Set(e),new Set(t)];pe(n,i=>{let s=[],[c,a,d]=[0,!1,!0];for(let m of i)m===`
`?a=!1:R(m)&&!a?s.push(m):R(m)&&d?s.push(`${s.pop()??""} ${m}`):/^["']/.test(m)&&([a,d]=[!0,r.has(e[c++]??"")],d&&s.push(`${m},`));for(let m of r)o.has(m)||s.push(`${Q(m)},`);let l=`[${s.join(" ").slice(0,-1)}]`;return!i.includes(`
`)&&`${n.key} = ${l}`.length<=Ne?l:`[
${s.map(m=>`  ${m}
`).join("")}]`})}function Re(n,{term:e,page:t,quote:o,definition:r}){let s=Object.entries({term:e,page:t,quote:o,definition:r}).map(([c,a])=>a===void 0?"":`${c} = ${Q(a)}
`);return`[[${n}]]
${s.join("")}`}function je(n){return/^[\w-]+$/.test(n)?n:Q(n)}function Q(n){let e=n.replace(/\p{Surrogate}/gu,"\uFFFD");return/["\\]/.test(e)&&!/['\p{Control}]/u.test(e)?`'${e}'`:JSON.stringify(e).replaceAll("\x7F","\\u007f")}function Ue(n){return n.startsWith('"')?n.slice(1,-1).replace(/\\(x..|u.{4}|U.{8}|.)/g,(e,t)=>t.length>1?String.fromCodePoint(parseInt(t.slice(1),16)):t==="e"?"\x1B":JSON.parse(`"${e}"`)):n.startsWith("'")?n.slice(1,-1):n}function Z(n){return n.match(Ae)??[]}function R(n){return n.startsWith("#")}function N(n,e){let t=n.length-1;for(;t>=0&&!e(n[t]);)t--;return t}function L(n,e){return JSON.stringify(n)===JSON.stringify(e)}var ze=500,K=class{constructor(e){this.data=e;this.terms=new Map(e.terms.map(t=>[t.id,t])),this.restore()}data;terms;isStored=!0;#e=new Map;#t;#n={changes:[]};#i=[];#o;restore(){let e=F(this.data.id);if(!e)return;let t=e.config===this.data.config.text,o=new Map(t?[]:e.saved.changes),r=([s,c])=>this.terms.has(s)&&this.terms.has(c?.into??s)&&!L(c,o.get(s));this.#e=new Map(e.changes.filter(r));let i=t||e.onlyApproved!==e.saved.onlyApproved;this.#t=i?e.onlyApproved:void 0,this.#n=t?e.saved:{changes:[]},this.#i=t?e.history.filter(({before:s})=>s.every(r)):[],this.#o=void 0}of(e){return this.#e.get(e.id)??e.decision}isChanged(e){return this.#e.has(e.id)}isDecided(e){let{verdict:t,choices:o}=this.of(e);return t==="keep"?!e.change||o!==void 0:t!==void 0}mainOf(e){let t=new Set,o=e;for(;!t.has(o);)t.add(o),o=this.terms.get(this.of(o).into??o.id)??o;return o}groupOf(e){if(!this.#o){this.#o=new Map;for(let t of this.data.terms.filter(o=>this.of(o).into!==void 0)){let o=this.mainOf(t);this.#o.set(o,[...this.#o.get(o)??[],t])}}return[e,...this.#o.get(e)??[]]}candidatesOf(e){return this.groupOf(e).flatMap(t=>t.candidates)}chosen(e){let t=this.candidatesOf(e),o=(this.of(e).choices??[]).flatMap(s=>{let c=t.find(a=>ee(a.choice,s));return c?[[c,s]]:[]});if(o.length>0)return new Map(o);let i=this.groupOf(e).filter(s=>s===e||s.decision.into).flatMap(s=>s.candidates).filter(({isUsed:s})=>s);return new Map((i.length?i:t.slice(0,1)).map(s=>[s,s.choice]))}get onlyApproved(){return this.#t??this.data.config.settings.only_approved??!1}set onlyApproved(e){let t=e===(this.data.config.settings.only_approved??!1);this.#t=t?void 0:e,this.#a()}change(e,t){let o=t.map(([{id:r}])=>[r,this.#e.get(r)??null]);this.#i=[...this.#i.slice(1-ze),{label:e,before:o}],this.#s(t.map(([r,i])=>[r.id,L(i,r.decision)?null:i]))}get canUndo(){return this.#i.length>0}undo(){let e=this.#i.pop();return e&&this.#s(e.before),e&&{label:e.label,term:this.terms.get(e.before[0]?.[0]??"")}}get isSaved(){return L(this.#r,this.#n)}noteSaved(){this.#n=this.#r,this.#a()}get#r(){return{changes:[...this.#e],onlyApproved:this.#t}}#s(e){for(let[t,o]of e)o?this.#e.set(t,o):this.#e.delete(t);this.#o=void 0,this.#a()}#a(){let[e,t,o]=[this.data.config.text,this.#n,this.#i];this.isStored=O(this.data.id,{...this.#r,config:e,saved:t,history:o})}};function ee(n,e){return n.page===e.page&&n.quote===e.quote}var q=class{constructor(e,t){this.decisions=e;this.onChange=t}decisions;onChange;keep(...e){let t=e.map(r=>this.#e(r,this.decisions.chosen(r))),[o]=e.length===1?e:[];this.#n(o?`Kept \u201C${o.name}\u201D`:`Kept ${e.length} terms`,...t)}drop(e){this.#n(`Dropped \u201C${e.name}\u201D`,[e,{verdict:"drop"}])}merge(e,t){let o=`Merged \u201C${e.name}\u201D into \u201C${t.name}\u201D`,i=this.decisions.isDecided(t)?[this.#e(t,this.decisions.chosen(t))]:[];this.#n(o,[e,{verdict:"merge",into:t.id}],...i)}reopen(e){let t=[this.#t(e)],o=this.decisions.mainOf(e);if(o!==e&&this.decisions.of(o).verdict==="keep"){let r=this.decisions.chosen(o);e.candidates.filter(i=>r.delete(i)).length>0&&t.push(r.size>0?this.#e(o,r):this.#t(o))}this.#n(`${o===e?"Reopened":"Separated"} \u201C${e.name}\u201D`,...t)}pick(e,t){let o=this.decisions.chosen(e).get(t)??t.choice,r=`Picked a definition of \u201C${e.name}\u201D`;this.#n(r,this.#e(e,new Map([[t,o]])))}toggleMeaning(e,t){let o=this.decisions.chosen(e),r=!o.delete(t);r&&o.set(t,t.choice);let i=`${r?"Added":"Removed"} a meaning of \u201C${e.name}\u201D`;o.size>0&&this.#n(i,this.#e(e,o))}reword(e,t,o){let r=this.decisions.chosen(e),i=[...r.keys()].find(({choice:l})=>ee(l,t));if(!i)return;let{page:s,quote:c}=i.choice,a=o.trim().replace(/\s+/g," ")||i.text,d=s===void 0||a!==i.text;r.set(i,{page:s,quote:c,definition:d?a:void 0}),this.#n(`Reworded \u201C${e.name}\u201D`,this.#e(e,r))}toggleLocal(e){let t=this.decisions.of(e),o=!(t.isLocal??e.isEveryday),r=`Linked \u201C${e.name}\u201D ${o?"only on its own page":"on every page"}`,i=o===e.isEveryday&&e.decision.isLocal===void 0;this.#n(r,[e,{...t,isLocal:i?void 0:o}])}#e(e,t){let{isLocal:o}=this.decisions.of(e);return[e,{verdict:"keep",choices:[...t.values()],isLocal:o}]}#t(e){return[e,{isLocal:this.decisions.of(e).isLocal}]}#n(e,...t){this.decisions.change(e,t),this.onChange(e)}};function te(n){let{text:e,settings:t,ids:o}=n.data.config,r=new Map(o.map(([f,h])=>[f,n.terms.get(h)])),i=f=>{let h=r.get(f);return n.terms.get(h?.decision.into??"")??h},s=n.data.terms.filter(f=>n.isChanged(f));s.sort((f,h)=>f.name.localeCompare(h.name,"en"));let c=new Map(s.map(f=>[f,n.of(f)]));for(let[f,{verdict:h,choices:E}]of c)h===f.decision.verdict&&!E&&c.delete(f);let a=f=>{let h=i(f);return h&&c.get(h)},d=f=>[...c].flatMap(([{name:h},{choices:E=[]}])=>E.filter(({page:k})=>k!==void 0===f).map(k=>({term:h,...k}))),l=new W(e);l.setFlag("only_approved",t.only_approved??!1,n.onlyApproved);let g=(f,h,E)=>{let[k,Ce]=[t[f]??[],new Set(h)],de=new Set(h.filter(C=>E(n.of(C),C))),Oe=k.filter(C=>!Ce.has(i(C))||de.delete(i(C)));l.setList(f,k,[...Oe,...[...de].flatMap(C=>C?.name??[])])},m=({source:f,origin:h})=>f!==void 0&&h!=="mention";g("remove",[...c.keys()],(f,h)=>(f.verdict==="drop"||ue(f))&&n.candidatesOf(h).some(m)),g("link_everywhere",s,({isLocal:f})=>f===!1),g("link_locally",s,({isLocal:f})=>f===!0);let w=new Map(Object.entries(t.aliases??{}));l.setLists("aliases",w,Fe(w,r,n));let{add:v=[],keep:T=[]}=t,M=v.filter(({term:f,page:h})=>{let E=r.get(f),k=E&&c.get(n.mainOf(E));return k?.verdict?k.verdict==="keep"&&h!==void 0&&!ue(k):!0});return l.setTables("add",v,[...M,...d(!1)]),l.setTables("keep",T,[...T.filter(({term:f})=>!a(f)),...d(!0)]),l.toString()}function ue({choices:n}){return n?.every(({page:e})=>e===void 0)??!1}function Fe(n,e,t){let o=a=>t.of(a).into?t.mainOf(a).id:void 0,r=t.data.terms.filter(a=>o(a)!==a.decision.into),i=new Set(r.map(({id:a})=>a)),s=new Map,c=new Map;for(let[a,d]of n){let l=d.filter(g=>!i.has(e.get(g)?.id));(l.length>0||d.length===0)&&s.set(a,l),c.set(e.get(a),a)}for(let a of r.filter(o)){let d=t.mainOf(a),l=c.get(d)??d.name;s.set(l,[...s.get(l)??[],a.name])}return s}function u(n,e){let t=document.getElementById(n);if(!(t instanceof e))throw new Error(`The page has no #${n}.`);return t}var We=3,Ke={abbreviation:"an abbreviation",author:"marked in your source",config:"from your config",mention:"a mention"},qe={reworded:"The sentence that you kept has been reworded.",gone:"The sentence that you kept is gone, so the best other definition is used."};function ge(n,e,t){let{decisions:o,actions:r}=t,i=o.isDecided(e)?o.of(e).verdict:void 0;n.className=`term ${i??""}`;let s=p("div","heading",p("h2","",A(e.html)));if(i==="merge"){s.append(he(`Merged into \u201C${o.mainOf(e).name}\u201D`));let m=x("separate","Separate",r.reopen.bind(r,e));n.replaceChildren(p("div","top",s,p("div","actions",m)));return}if(o.candidatesOf(e).length===0){n.replaceChildren(s,p("p","hint","No page has this name."));return}i&&s.append(he(i==="keep"?"Kept":"Dropped")),s.append(p("p","figures",Pe(e,o)));let c=[x("keep","Keep",r.keep.bind(r,e)),x("drop","Drop",r.drop.bind(r,e)),x("merge","Merge\u2026",t.merge.bind(t,e))];for(let m of c)m.ariaLabel=`${m.textContent.replace("\u2026","")} ${e.name}`;n.replaceChildren(p("div","top",s,p("div","actions",...c))),e.change&&!i&&n.append(p("p","notice",qe[e.change])),e.doubt&&n.append(p("p","hint",`Left out because ${e.doubt}.`));let a=o.groupOf(e).slice(1);if(a.length>0){let m=a.map(w=>{let v=x(`alias ${w.id}`,`${w.name} \xD7`,r.reopen.bind(r,w));return v.ariaLabel=v.title=`Separate ${w.name}`,v});n.append(p("p","aliases","Also called",...m))}let[d,l]=[ne(e,t),o.chosen(e)],g=d.map((m,w)=>_e(e,m,w,l,t));n.append(p("ol","candidates",...g),Ve(e,d.length,t))}function ne(n,{decisions:e,isUnfolded:t}){let[o,r]=[e.candidatesOf(n),e.chosen(n)],i=o.filter(({origin:a})=>a!=="mention"),s=o.filter(({origin:a})=>a==="mention"),c=new Set(i.slice(0,We));return[...i,...s].filter(a=>t(n)||c.has(a)||r.has(a))}function oe(n,e){return e.groupOf(n).reduce((t,o)=>t+o.links,0)}function $(n,e){return`${n.toLocaleString("en")} ${e}${n===1?"":"s"}`}function Pe(n,e){let t=$(oe(n,e),"link"),[o]=e.chosen(n).keys();return[...[n.isPublished?t:`about ${t} if published`],...o?[be(o)]:[]].join(" \xB7 ")}function be({origin:n,score:e}){return n==="model"?`score ${e.toFixed(2)}`:Ke[n]}function _e(n,e,t,o,r){let{actions:i,decisions:s}=r,c=o.get(e)?.definition,a=c!==void 0&&e.source!==void 0,d=p("div","card",c??A(e.html));Be(d,e.spelling);let l=h=>h&&!a?p("span","context",A(h)):"",g=p("div","text",l(e.before)," ",d," ",l(e.after)),m=p("p","source"),{verdict:w}=s.of(n),v=w==="keep"||w===void 0&&n.isPublished;if(o.has(e)&&v&&m.append(p("strong","",a?"In your words":"In use")),e.source){let h=p("a","",e.source.title);Object.assign(h,{href:s.data.root+e.source.url,target:"_blank"}),m.append(h)}m.append(p("span","",be(e)));let T=`candidate ${s.candidatesOf(n).indexOf(e)}`,M=i.toggleMeaning.bind(i,n,e);o.has(e)?(m.append(x(T,"Edit\u2026",r.edit.bind(r,n,e))),o.size>1&&m.append(x(`${T} meaning`,"Don\u2019t use",M))):(m.append(x(T,"Use this one",i.pick.bind(i,n,e))),m.append(x(`${T} meaning`,"Add as another meaning",M)));let f=p("span","digit",String(t+1));return f.ariaHidden="true",p("li",o.has(e)?"chosen":"",f,p("div","",g,m))}function Ve(n,e,t){let{actions:o,decisions:r}=t,i=p("p","footer"),s=r.candidatesOf(n),c=s.length-e;if(c>0||t.isUnfolded(n)){let l=c>0?`Show ${$(c,"more sentence")}`:"Show fewer";i.append(x("fold",l,t.toggleFold.bind(t,n)))}let a=p("input","");Object.assign(a,{type:"checkbox",checked:r.of(n).isLocal??n.isEveryday}),a.dataset.control="local",a.addEventListener("change",o.toggleLocal.bind(o,n)),i.append(p("label","",a,"Link only on its own page"));let d=s.some(({origin:l})=>l==="config");return r.isDecided(n)&&!d&&i.append(x("reopen","Decide later",o.reopen.bind(o,n))),i}function Be(n,e){let t=e.replace(/[\\^$.*+?()[\]{}|/]/g,"\\$&"),o=new RegExp(`(?<![\\p{L}\\p{N}])${t.replaceAll(" ","\\s+")}`,"iu"),r=document.createTreeWalker(n,NodeFilter.SHOW_TEXT);for(let i;i=r.nextNode();){let s=o.exec(i.data);if(!s||i.parentElement?.closest("math, code"))continue;let c=new Range;c.setStart(i,s.index),c.setEnd(i,s.index+s[0].length),c.surroundContents(p("mark",""));return}}function he(n){return p("span","badge",n)}function x(n,e,t){let o=p("button","",e);return o.dataset.control=n,o.addEventListener("click",()=>{t()}),o}var Ge=8;function ve(n,e,t){let o=u("merge",HTMLDialogElement),[r,i]=[u("merge-search",HTMLInputElement),u("merge-terms",HTMLElement)],s=e.data.terms.filter(d=>{let{verdict:l}=e.of(d),g=e.candidatesOf(d).length>0;return d!==n&&l!=="drop"&&l!=="merge"&&g}),c=()=>[...i.querySelectorAll("button")],a=()=>{let d=r.value.trim().toLowerCase(),w=s.filter(({name:v})=>v.toLowerCase().includes(d)).map(v=>[Je(v.name,d||n.name),v]).sort(([v],[T])=>T-v).slice(0,Ge).map(([,v])=>{let T=p("small","",$(oe(v,e),"link")),M=p("button","",v.name," ",T);return M.addEventListener("click",()=>{o.close(),t(v)}),p("li","",M)});i.replaceChildren(...w.length?w:[p("li","","No term has that name.")])};r.oninput=a,o.onkeydown=d=>{let l=[r,...c()],g=l.findIndex(m=>m===d.target);if(d.key==="Enter"&&g===0&&!d.isComposing)c()[0]?.click();else if(d.key==="ArrowDown")l[g+1]?.focus();else if(d.key==="ArrowUp")l[g-1]?.focus();else return;d.preventDefault()},u("merge-title",HTMLElement).textContent=`Merge \u201C${n.name}\u201D into\u2026`,r.value="",a(),o.showModal()}function Je(n,e){let t=i=>{let s=` ${i.toLowerCase()} `;return new Set(Array.from({length:i.length},(c,a)=>s.slice(a,a+3)))},[o,r]=[t(n),t(e)];return 2*[...o].filter(i=>r.has(i)).length/(o.size+r.size)}var P=class{constructor(e,t){this.decisions=e;this.actions=t;this.#n=`${e.data.id} draft`,this.#e.addEventListener("close",()=>{this.#e.open||O(this.#n)})}decisions;actions;#e=u("edit",HTMLDialogElement);#t=u("edit-words",HTMLTextAreaElement);#n;resume(){let e=F(this.#n),t=e&&this.decisions.terms.get(e.id);t&&this.open(t,e.place,e.words)}open(e,t,o){let r=i=>{O(this.#n),this.#e.close(),this.actions.reword(e,t,i)};u("edit-title",HTMLElement).textContent=`Define \u201C${e.name}\u201D in your words`,u("edit-reset",HTMLElement).hidden=t.page===void 0,u("edit-reset",HTMLElement).onclick=r.bind(void 0,""),u("edit-done",HTMLElement).onclick=()=>{r(this.#t.value)},this.#t.value=o,this.#t.oninput=()=>{O(this.#n,{id:e.id,place:t,words:this.#t.value})},this.#t.onkeydown=i=>{i.key!=="Enter"||i.isComposing||(i.preventDefault(),r(this.#t.value))},this.#e.showModal()}};function we(n,e){addEventListener("keydown",t=>{if(t.altKey||t.defaultPrevented||document.querySelector("dialog[open]"))return;let o=Ye(t,n,e);o&&(t.preventDefault(),o())})}function Ye(n,e,t){let[o,r]=[n.key.toLowerCase(),n.target],i=r.matches("[type=search]");if(n.ctrlKey||n.metaKey)return o==="s"?t.save:o==="z"&&!n.shiftKey&&!i?t.undo:void 0;if(i)return["enter","arrowdown"].includes(o)?e.select.bind(e,e.current):void 0;if(o==="u")return t.undo;if(o==="/")return t.search;let s=e.current;if(!s||o.startsWith("arrow")&&r.matches("[type=radio]"))return;let c=Xe(n,s,e,t),a=n.repeat&&!o.startsWith("arrow");return c&&(()=>{!a&&!e.catchUp()&&c()})}function Xe({key:n,code:e,shiftKey:t},o,r,i){let{actions:s,decisions:c}=i;if(n==="ArrowDown")return r.select.bind(r,r.from(1)[0]);if(n==="ArrowUp")return r.select.bind(r,r.from(-1)[0]);let[a]=c.chosen(o).keys();if(!a||c.of(o).verdict==="merge")return;let d=/^[1-9]$/.test(n)?n:t&&/^Digit([1-9])$/.exec(e)?.[1],l=d&&ne(o,i)[Number(d)-1];if(l)return s[d===n?"pick":"toggleMeaning"].bind(s,o,l);let g=m=>()=>{s[m](o),i.advance()};return{k:g("keep"),d:g("drop"),m:i.merge.bind(i,o),e:i.edit.bind(i,o,a),l:s.toggleLocal.bind(s,o),s:i.toggleFold.bind(i,o)}[n.toLowerCase()]}var D=40,_=class{constructor(e,t,o,r,i){this.list=e;this.earlier=t;this.more=o;this.draw=r;this.stateOf=i;let s=()=>{this.#o(this.#t,this.#n+D)};t.addEventListener("click",()=>{this.select(this.terms[this.#t-1])}),o.addEventListener("click",s),new IntersectionObserver(a=>{a.some(d=>d.isIntersecting)&&s()},{rootMargin:"100%"}).observe(o)}list;earlier;more;draw;stateOf;terms=[];current;#e=new Map;#t=0;show(e){this.terms=e,this.#i(0),this.#o(0,D),this.#s(e[0])}refresh(){for(let[e,t]of this.#e){let{row:o,state:r}=t;if(r===(t.state=this.stateOf(e)))continue;let i=o.contains(document.activeElement)&&document.activeElement;if(this.draw(o,e),!i||i===o)continue;([...o.querySelectorAll("[data-control]")].find(({dataset:a})=>a.control===i.dataset.control)??o).focus({preventScroll:!0})}}select(e){if(!e)return;let t=this.terms.indexOf(e);(t<this.#t-D||t>this.#n+D)&&this.#i(t),this.#o(Math.max(0,t-D/2),t+D/2);let o=this.#e.get(e)?.row;if(!o)return;o.focus({preventScroll:!0}),this.#s(e);let{top:r,bottom:i}=o.getBoundingClientRect();(r<ye()||i>innerHeight*.85)&&o.scrollIntoView({block:"start"})}from(e){let t=this.current?this.terms.indexOf(this.current):0;return e>0?this.terms.slice(t+1):this.terms.slice(0,t).reverse()}catchUp(){let e=ye(),t=i=>i&&this.#e.get(i)?.row.getBoundingClientRect(),o=t(this.current);if(!o||o.bottom>e&&o.top<innerHeight)return!1;let r=this.terms.slice(this.#t,this.#n);return this.select(r.find(i=>(t(i)?.top??e)>=e)??r.at(-1)),!0}get#n(){return this.#t+this.#e.size}#i(e){this.#e.clear(),this.list.replaceChildren(),this.#t=e}#o(e,t){let o=(r,i)=>this.terms.slice(r,i).map(s=>this.#r(s));this.list.append(...o(this.#n,t)),this.list.prepend(...o(e,this.#t)),this.#t=Math.min(e,this.#t),this.earlier.hidden=this.#t===0,this.more.hidden=this.#n===this.terms.length}#r(e){let t=p("li","");t.tabIndex=-1;for(let o of["focusin","pointerdown"])t.addEventListener(o,this.#s.bind(this,e));return this.draw(t,e),this.#e.set(e,{row:t,state:this.stateOf(e)}),t}#s(e){this.current&&this.#e.get(this.current)?.row.removeAttribute("aria-current"),this.current=e,e&&this.#e.get(e)?.row.setAttribute("aria-current","true")}};function ye(){return parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop)-1}var Te=`:root {
  color-scheme: light dark;
  --page: #f5f6f8;
  --surface: #fff;
  --text: #1f2328;
  --muted: #5c646e;
  --border: #d3d8de;
  --accent: #0b5cad;
  --on-accent: #fff;
  --chosen: #eaf2fc;
  --mark: #ffe58a;
  --keep: #17692f;
  --drop: #b3261e;
  --notice: #fff4d1;
  scroll-padding: 4.5rem 0 3rem;
}

@media (prefers-color-scheme: dark) {
  :root {
    --page: #101215;
    --surface: #1a1d22;
    --text: #e3e5e8;
    --muted: #9aa2ad;
    --border: #3a404a;
    --accent: #7db8f5;
    --on-accent: #101215;
    --chosen: #20324a;
    --mark: #5c4a0a;
    --keep: #74d18d;
    --drop: #ff958c;
    --notice: #3a3008;
  }
}

* {
  box-sizing: border-box;
}

[hidden] {
  display: none !important;
}

body {
  margin: 0;
  background: var(--page);
  color: var(--text);
  font:
    1rem/1.5 system-ui,
    sans-serif;
  overflow-wrap: anywhere;
}

h1,
h2,
p,
ol,
ul,
fieldset {
  margin: 0;
}

a {
  color: var(--accent);
}

button,
input,
textarea {
  color: inherit;
  font: inherit;
  accent-color: var(--accent);
}

button,
textarea,
[type="search"] {
  padding: 0.25rem 0.75rem;
  border: 1px solid var(--border);
  border-radius: 0.375rem;
  background: var(--surface);
}

button:enabled,
label {
  cursor: pointer;
}

button:enabled:hover {
  border-color: currentcolor;
}

button:disabled {
  opacity: 0.5;
}

button.primary {
  border-color: var(--accent);
  background: var(--accent);
  color: var(--on-accent);
}

:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: 2px;
}

kbd,
.digit {
  min-width: 1.4em;
  padding: 0 0.3em;
  border: 1px solid var(--border);
  border-radius: 0.25rem;
  background: var(--surface);
  font:
    0.8rem/1.5 system-ui,
    sans-serif;
  text-align: center;
}

/* The bar, and the controls above the list */

header,
main,
.keys {
  padding-inline: max(0.75rem, 50% - 27rem);
}

header,
.controls,
.views,
.top,
.heading,
.actions,
.aliases,
.source,
.footer,
.keys,
dialog form {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 0.25rem 0.5rem;
}

header {
  position: sticky;
  z-index: 1;
  top: 0;
  flex-wrap: nowrap;
  height: 3.5rem;
  border-bottom: 1px solid var(--border);
  background: var(--surface);
  white-space: nowrap;
}

h1 {
  overflow: hidden;
  font-size: 1.1rem;
  text-overflow: ellipsis;
}

.progress {
  margin-inline: 0.5rem auto;
  color: var(--muted);
  font-size: 0.875rem;
}

progress {
  width: 6rem;
  margin-right: 0.25rem;
  vertical-align: middle;
  accent-color: var(--keep);
}

main {
  padding-block: 1rem 6rem;
}

main > * + * {
  margin-top: 0.75rem;
}

.views {
  gap: 0.25rem 1rem;
  margin-right: auto;
  padding: 0;
  border: 0;
}

.views label:has(:checked) {
  font-weight: 600;
}

.views span {
  color: var(--muted);
}

label > input:is([type="radio"], [type="checkbox"]) {
  margin: 0 0.35rem 0 0;
  vertical-align: -0.1em;
}

.keys,
.hint,
.settings {
  color: var(--muted);
  font-size: 0.875rem;
}

.keys {
  justify-content: center;
  column-gap: 0.8rem;
  padding-block: 0.35rem;
  border-top: 1px solid var(--border);
  background: var(--surface);
}

.settings {
  column-gap: 1rem;
}

#introduction {
  flex: 1 1 14rem;
}

#keep-rest {
  color: var(--text);
}

footer {
  position: fixed;
  inset: auto 0 0;
  pointer-events: none;
}

#status:not(:empty) {
  width: fit-content;
  max-width: 95%;
  margin: 0 auto 0.5rem;
  padding: 0.25rem 0.9rem;
  border-radius: 1rem;
  background: var(--text);
  color: var(--surface);
  font-size: 0.875rem;
}

/* A term */

#terms,
.candidates,
#merge-terms {
  padding: 0;
  list-style: none;
}

.term {
  --state: var(--border);
  margin-bottom: 0.75rem;
  padding: 0.6rem 1rem;
  border: 1px solid var(--border);
  border-left: 4px solid var(--state);
  border-radius: 0.5rem;
  background: var(--surface);
}

.term[aria-current] {
  outline: 2px solid var(--accent);
  outline-offset: 0;
}

.term.keep {
  --state: var(--keep);
}

.term.drop {
  --state: var(--drop);
}

.term.merge {
  --state: var(--accent);
}

.heading {
  flex: 1 1 14rem;
  align-items: baseline;
  gap: 0 0.75rem;
}

h2 {
  font-size: 1.1rem;
}

.drop h2 {
  text-decoration-line: line-through;
}

.badge {
  order: 1;
  color: var(--state);
  font-size: 0.875rem;
  font-weight: 600;
}

.keep [data-control="keep"],
.drop [data-control="drop"] {
  border-color: var(--state);
  background: var(--state);
  color: var(--on-accent);
}

.figures,
.aliases,
.source,
.footer {
  color: var(--muted);
  font-size: 0.875rem;
}

.aliases {
  margin-top: 0.4rem;
}

.aliases button {
  padding-block: 0.1rem;
  border-radius: 1rem;
  color: var(--text);
}

.notice {
  margin-top: 0.5rem;
  padding: 0.25rem 0.75rem;
  border-radius: 0.375rem;
  background: var(--notice);
}

.source,
.footer {
  align-items: baseline;
  gap: 0 1rem;
}

:is(.source, .footer) :is(button, a, label) {
  min-height: 1.5rem;
  line-height: 1.5rem;
}

:is(.source, .footer) button {
  padding: 0;
  border: 0;
  color: var(--accent);
}

:is(.source, .footer) button:hover {
  text-decoration-line: underline;
}

.source a {
  color: inherit;
}

.footer {
  margin: 0.4rem 0 0 2rem;
}

/* A candidate */

.candidates > li {
  display: grid;
  grid-template-columns: 1.4rem minmax(0, 1fr);
  align-items: start;
  gap: 0.6rem;
  margin-top: 0.5rem;
}

.digit {
  margin-top: 0.1rem;
  padding: 0;
  color: var(--muted);
}

.chosen .digit {
  border-color: var(--accent);
  background: var(--accent);
  color: var(--on-accent);
}

.candidates > :not(.chosen) .text,
.context {
  font-size: 0.875rem;
}

.card {
  display: inline;
}

.card:has(p, ol, ul, dl, pre, table, blockquote, [display="block"]) {
  display: block;
}

.chosen .card {
  padding-block: 0.1rem;
  background: var(--chosen);
}

.drop .card {
  background: none;
}

.context,
.drop .card {
  color: var(--muted);
}

mark {
  border-radius: 0.15rem;
  background: var(--mark);
  color: var(--text);
}

.text :is(p, ol, ul, dl, pre, table, blockquote) {
  margin-block: 0.25rem;
}

.text :is(code, pre) {
  font-size: 0.9em;
  white-space: pre-wrap;
}

.text math {
  max-width: 100%;
  overflow: auto hidden;
}

/* Dialogs */

dialog {
  width: 36rem;
  margin-top: 12vh;
  border: 1px solid var(--border);
  border-radius: 0.5rem;
  background: var(--surface);
  color: inherit;
}

dialog::backdrop {
  background: rgb(0 0 0 / 45%);
}

dialog > * + * {
  margin-top: 0.6rem !important;
}

dialog form {
  justify-content: end;
}

dialog :is(textarea, input),
#merge-terms button {
  display: block;
  width: 100%;
}

#merge-terms button {
  border-color: transparent;
  text-align: start;
}

#merge-search:focus + ul li:first-child button,
#merge-terms button:is(:hover, :focus) {
  border-color: var(--accent);
}

#merge-terms small {
  color: var(--muted);
}

@media (hover: none), (max-width: 40rem), (max-height: 30rem) {
  .keys {
    display: none;
  }
}

@media (hover: none) {
  .actions button {
    padding-block: 0.45rem;
  }

  :is(.source, .footer) :is(button, a, label) {
    padding-block: 0.25rem;
  }
}

@media (max-width: 40rem) {
  /* Still there for a screen reader. */
  h1 {
    position: absolute;
    width: 1px;
    clip-path: inset(50%);
  }

  progress,
  #copy {
    display: none;
  }

  .views {
    column-gap: 0.6rem;
    font-size: 0.875rem;
    line-height: 2;
  }

  .progress {
    margin-left: 0;
    line-height: 1.2;
    white-space: normal;
  }

  .term {
    padding-inline: 0.6rem;
  }

  .actions,
  #search {
    width: 100%;
  }

  .actions button {
    flex: 1;
  }
}
`;var xe=["new","decided","unsure"],ke={new:["Not yet in your config, by number of links.","Nothing is new: your config decides every term."],decided:["Terms that your config keeps, drops or merges.","Your config decides no term yet."],unsure:["Candidates with too little evidence. They are not published unless you keep them.","No candidate was left out."]};function Ee({decision:n,change:e,isProposed:t}){return e?"new":n.verdict?"decided":t?"new":"unsure"}var Ze=200,I=JSON.parse(u("data",HTMLScriptElement).text),re=I.config.path.replace(/.*[\\/]/,""),H=u("search",HTMLInputElement),se=u("only-approved",HTMLInputElement),b=new K(I),B=new q(b,S),Se=new P(b,B),V=new Set,J=n=>I.terms.filter(e=>Ee(e)===n),j=n=>!b.isDecided(n)&&b.candidatesOf(n).length>0,G="new",Le=0,U={decisions:b,actions:B,isUnfolded:n=>V.has(n),toggleFold(n){V.delete(n)||V.add(n),y.refresh()},merge(n){ve(n,b,e=>{B.merge(n,e),U.advance()})},edit(n,e){let t=b.chosen(n).get(e)?.definition??e.text;Se.open(n,e.choice,t)},advance(){let n=y.from(1);y.select(n.find(j)??n[0])},undo(){let n=b.undo();S(n?`Undone: ${n.label}`:"Nothing to undo"),n?.term&&y.terms.includes(n.term)&&y.select(n.term)},save(){let n=document.createElement("a");n.href=URL.createObjectURL(new Blob([te(b)],{type:"application/toml"})),n.download=re,n.click(),b.noteSaved(),S(`Downloaded ${re}. Move it to your project, and ${Me()}`)},search:H.select.bind(H)},y=new _(u("terms",HTMLElement),u("earlier",HTMLElement),u("more",HTMLElement),(n,e)=>{ge(n,e,U)},n=>{let e=[b.mainOf(n),...b.groupOf(n)].map(({id:t})=>t);return JSON.stringify([b.of(n),e,V.has(n)])});function Me(){return`run site with --config ${I.config.path}`}function ae(){let n=H.value.trim().toLowerCase(),e=n?I.terms.filter(({name:o})=>o.toLowerCase().includes(n)):J(G),t=({name:o})=>+(o.toLowerCase()===n);y.show(e.sort((o,r)=>t(r)-t(o))),u("introduction",HTMLElement).textContent=n?`${$(e.length,"term")} found, in all three lists.`:ke[G][e.length>0?0:1],S()}function S(n){y.refresh();let e=J("new"),t=e.filter(r=>!j(r)).length;Object.assign(u("progress",HTMLProgressElement),{max:e.length||1,value:e.length?t:1}),u("done",HTMLElement).textContent=e.length?`${t.toLocaleString("en")} of ${e.length.toLocaleString("en")} decided`:"Nothing new",u("unsaved",HTMLElement).hidden=b.isSaved,u("unstored",HTMLElement).hidden=b.isStored,u("undo",HTMLButtonElement).disabled=!b.canUndo,se.checked=b.onlyApproved;let o=u("keep-rest",HTMLButtonElement);o.hidden=G!=="new"||H.value.trim()!==""||t===e.length,o.textContent=`Keep the rest (${(e.length-t).toLocaleString("en")})`,n!==void 0&&et(n)}function et(n){let e=u("status",HTMLElement);e.textContent=n,clearTimeout(Le),Le=setTimeout(()=>e.textContent="",Ze*n.length)}async function tt(){try{await navigator.clipboard.writeText(te(b)),b.noteSaved(),S(`Copied. Paste it over ${re}, and ${Me()}`)}catch{S("The browser did not allow copying. Save the config instead.")}}le(document,Te);for(let n of xe){let e=u(`view-${n}`,HTMLInputElement);u(`count-${n}`,HTMLElement).textContent=J(n).length.toLocaleString("en"),e.addEventListener("click",()=>{[G,H.value]=[n,""],ae()})}H.addEventListener("input",ae);se.addEventListener("change",()=>{b.onlyApproved=se.checked,S()});u("keep-rest",HTMLElement).addEventListener("click",()=>{B.keep(...J("new").filter(j)),u("save",HTMLElement).focus()});u("undo",HTMLElement).addEventListener("click",U.undo);u("save",HTMLElement).addEventListener("click",U.save);u("copy",HTMLElement).addEventListener("click",()=>{tt()});me(I.id,()=>{b.restore(),S()});addEventListener("beforeunload",n=>{!b.isStored&&!b.isSaved&&n.preventDefault()});we(y,U);history.scrollRestoration="manual";u("review",HTMLElement).hidden=!1;ae();var ie=y.terms.filter(n=>!j(n)).at(-1);ie&&y.select(y.terms[y.terms.indexOf(ie)+1]??y.terms.find(j)??ie);Se.resume();})();
