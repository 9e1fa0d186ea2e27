const SHIPPING = 495;
const FREE_SHIPPING_FROM = 5000;

/** All amounts are in cents. */
export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.count, 0);
}

export function shipping(amount) {
  return amount >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
}

export function total(items) {
  if (items.length === 0) return 0;
  const amount = subtotal(items);
  return amount + shipping(amount);
}
