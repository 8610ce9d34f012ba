// A service worker, so that the page opens without a connection. It stores nothing: it only lets
// the browser use its own stale copy of a file when the host can't be reached.

interface FetchEvent extends Event {
  request: Request;
  respondWith: (response: Promise<Response>) => void;
}

addEventListener("install", () => {
  void (self as unknown as { skipWaiting: () => Promise<void> }).skipWaiting();
});

addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  // The package looks after the model and the WebAssembly.
  const isAsset = request.destination !== "" || request.url.includes("/pdfjs/");
  if (request.method !== "GET" || !isAsset) return;
  const stale = () => fetch(request.url, { cache: "force-cache" });
  (event as FetchEvent).respondWith(fetch(request).catch(stale));
});
