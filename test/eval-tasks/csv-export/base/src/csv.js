function field(value) {
  return value === null || value === undefined ? '' : String(value);
}

/** A header line and one line for each record. */
export function toCsv(columns, records) {
  const rows = records.map((record) => columns.map((column) => field(record[column])).join(','));
  return [columns.join(','), ...rows].map((row) => `${row}\r\n`).join('');
}
