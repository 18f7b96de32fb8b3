import sanitizeHtml from 'sanitize-html';
import { Html } from './html.js';

/** Where the addresses in a piece of text lead. An image without an address is left out. */
export interface Addresses {
  image(source: string): string | undefined;
  link(target: string): string;
}

/** For a title or a caption, which has no images. */
export const NO_ADDRESSES: Addresses = { image: () => undefined, link: (target) => target };

const COLOUR = [/^(?:#[\da-f]+|[a-z]+|rgba?\([\d\s,.%]+\))$/i];
const LENGTH = [/^[\d.]+(?:px|em|rem|%)$/];

/** Keeps the markup of prose and tables. Any other tag stays text. */
export function sanitize(html: string, addresses: Addresses): Html {
  const image: sanitizeHtml.Transformer = (tagName, attribs) => {
    const { src = '', alt } = attribs;
    const address = addresses.image(src);
    if (address) return { tagName, attribs: { ...attribs, src: address } };
    const link: sanitizeHtml.Attributes = /^https?:/i.test(src) ? { href: src } : {};
    return { tagName: 'a', attribs: link, text: `[${alt || 'image'}]` };
  };
  const link: sanitizeHtml.Transformer = (tagName, attribs) => ({
    tagName,
    attribs: attribs.href ? { ...attribs, href: addresses.link(attribs.href) } : attribs,
  });
  return new Html(
    sanitizeHtml(html, {
      allowedTags: [...sanitizeHtml.defaults.allowedTags, 'img', 'details', 'summary', 'del', 'ins', 'center'],
      disallowedTagsMode: 'escape',
      allowedAttributes: {
        '*': ['id', 'title', 'lang', 'dir', 'align', 'style'],
        a: ['href', 'name'],
        img: ['src', 'alt', 'width', 'height'],
        ol: ['start'],
        td: ['colspan', 'rowspan'],
        th: ['colspan', 'rowspan'],
        details: ['open'],
        span: ['data-slot'],
      },
      allowedClasses: { div: ['alert', 'alert-*'] },
      allowedStyles: { '*': { color: COLOUR, 'text-align': [/^\w+$/], width: LENGTH, 'max-width': LENGTH } },
      allowedSchemes: ['http', 'https', 'mailto'],
      allowedSchemesByTag: { img: ['data'] },
      transformTags: { img: image, a: link },
    }),
  );
}

/** The words of some markup. */
export function wordsOf(html: string): Html {
  return new Html(sanitizeHtml(html, { allowedTags: [] }).replaceAll('"', '&quot;').replace(/\s+/g, ' ').trim());
}

/** The addresses of the images in some markup. */
export function imageAddresses(html: string): string[] {
  const found: string[] = [];
  sanitize(html, { ...NO_ADDRESSES, image: (source) => void found.push(source) });
  return found;
}
