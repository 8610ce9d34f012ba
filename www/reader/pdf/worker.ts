// pdfjs/worker.js: the worker of pdf.js, with a limit on what a file may unpack to.

import "./limit.js";
import "pdfjs-dist/legacy/build/pdf.worker.mjs";
