// All that needs pdf.js, which is fetched only when a PDF is opened.

import "./streams.js";
import { adoptStylesheet, openDocument } from "./document.js";
import { Glyphs } from "./glyphs.js";
import { PdfView, type Surroundings } from "./view.js";

export interface Pdf {
  view: PdfView;
  pageCount: number;
  withGlyphs: <T>(work: (glyphs: Glyphs) => Promise<T>) => Promise<T>;
}

export async function openPdf(file: File, surroundings: Surroundings): Promise<Pdf> {
  const [shown] = await Promise.all([openDocument(file), adoptStylesheet()]);
  return {
    view: new PdfView(shown, surroundings),
    pageCount: shown.document.numPages,
    // In a second worker, which decodes no image, does not hold up the pages, and is freed after.
    async withGlyphs(work) {
      const read = await openDocument(file, { maxImageSize: 0 });
      try {
        return await Promise.race([work(new Glyphs(read.document)), read.refusal, shown.refusal]);
      } finally {
        read.close();
      }
    },
  };
}
