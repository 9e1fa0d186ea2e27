/** Pages count from 1. A number past either end gives the nearest page. */
export function paginate(items, wanted, size) {
  const pages = Math.max(1, Math.floor(items.length / size));
  const page = Math.min(Math.max(1, wanted), pages);
  return { page, pages, items: items.slice((page - 1) * size, page * size) };
}
