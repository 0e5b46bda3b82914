// Files as spreadsheets save them, and the parts of the console that show how they were read.

import { crc32 } from "node:zlib";
import { card } from "./admin-helpers.js";

export const importer = (page) => card(page, "Import results");

export const picker = (scope, header) => scope.getByLabel(`Column “${header}”`, { exact: true });

/** The rows of one kind of change, such as "New players". */
export const listed = (scope, kind) =>
  scope.getByRole("group", { name: kind, exact: true }).locator("tbody tr");

export function chooseFile(scope, buffer, name = "sheet.csv") {
  const file = { name, mimeType: "application/octet-stream", buffer };
  return scope.locator("input[type=file]").setInputFiles(file);
}

/** Lines in a code page. Node only decodes those, so this looks for the bytes of each character. */
export function encode(lines, label) {
  const decoder = new TextDecoder(label);
  const bytesOf = new Map();
  for (let lead = 0xff; lead >= 0; lead--) {
    for (let trail = 0x40; lead > 0x80 && trail < 0xff; trail++) {
      bytesOf.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);
    }
    bytesOf.set(decoder.decode(Uint8Array.of(lead)), [lead]);
  }
  return Buffer.from([...lines.join("\r\n")].flatMap((character) => bytesOf.get(character)));
}

const SCHEMAS = "http://schemas.openxmlformats.org";
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;

/** An XLSX file of `{worksheet: rows}`. A cell is a number, or text that needs no escaping. */
export function workbook(worksheets) {
  const names = Object.keys(worksheets);
  const pathOf = (index) => `worksheets/sheet${index + 1}.xml`;
  const relations = (list) =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list.join("")}</Relationships>`;
  const relation = (id, type, target) =>
    `<Relationship Id="${id}" Type="${RELATION}/${type}" Target="${target}"/>`;
  const tabs = names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="s${i}"/>`);

  return zip({
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"/>`,
    "_rels/.rels": relations([relation("book", "officeDocument", "xl/workbook.xml")]),
    "xl/workbook.xml": `<workbook xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${RELATION}"><sheets>${tabs.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      names.map((_, i) => relation(`s${i}`, "worksheet", pathOf(i))),
    ),
    ...Object.fromEntries(names.map((name, i) => [`xl/${pathOf(i)}`, worksheet(worksheets[name])])),
  });
}

function worksheet(rows) {
  function cell(value, column, row) {
    const place = `${String.fromCharCode(65 + column)}${row}`;
    if (typeof value === "number") return `<c r="${place}"><v>${value}</v></c>`;
    return `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  }
  const data = rows.map(
    (cells, i) => `<row r="${i + 1}">${cells.map((it, j) => cell(it, j, i + 1)).join("")}</row>`,
  );
  return `<worksheet xmlns="${SCHEMAS}/spreadsheetml/2006/main"><sheetData>${data.join("")}</sheetData></worksheet>`;
}

/** A ZIP archive of `{path: text}`, not compressed. */
function zip(files) {
  const u16 = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  let body = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const header = [
      u16(20, 0, 0, 0, 0),
      u32(crc32(data), data.length, data.length),
      u16(name.length, 0),
    ];
    const entry = [u32(0x02014b50), u16(20), ...header, u16(0, 0, 0), u32(0, body.length), name];
    directory = Buffer.concat([directory, ...entry]);
    body = Buffer.concat([body, u32(0x04034b50), ...header, name, data]);
  }
  const count = Object.keys(files).length;
  const end = [
    u32(0x06054b50),
    u16(0, 0, count, count),
    u32(directory.length, body.length),
    u16(0),
  ];
  return Buffer.concat([body, directory, ...end]);
}
