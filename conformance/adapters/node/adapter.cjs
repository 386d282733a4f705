// Adapter for Node's decoders. The argument names the entry point.
"use strict";

const querystring = require("node:querystring");
const readline = require("node:readline");

// `syntax` matches what the parser around a decoder takes for itself.
const entryPoints = {
  decodeURIComponent: { decode: decodeURIComponent, rejection: URIError },
  decodeURI: { decode: decodeURI, rejection: URIError },
  unescape: { decode: unescape },
  "querystring.unescape": { decode: querystring.unescape },
  "querystring.parse": {
    decode: (text) => querystring.parse(`k=${text}`).k,
    syntax: /&/,
  },
  URLSearchParams: {
    decode: (text) => new URLSearchParams(`k=${text}`).get("k"),
    syntax: /&/,
  },
  "URL.searchParams": {
    // The empty fragment keeps the URL parser from trimming the end of the text.
    decode: (text) => new URL(`http://h/?k=${text}#`).searchParams.get("k"),
    syntax: /[&#\t\n\r]/,
  },
};

// Buffer.from alone would turn a lone surrogate into U+FFFD.
function wtf8(text) {
  const parts = text.split(/(\p{Surrogate})/u).map((part, index) => {
    if (index % 2 === 0) return Buffer.from(part);
    const unit = part.charCodeAt(0);
    return Buffer.of(0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f));
  });
  return Buffer.concat(parts);
}

const name = process.argv[2];
const { decode, syntax, rejection } = entryPoints[name];

function reply(bytes, charset) {
  const text = bytes.toString();
  const faithful = Buffer.from(text).equals(bytes) && !syntax?.test(text);
  if (!faithful || !["-", "utf-8"].includes(charset)) return "unsupported";
  try {
    return `ok\t${wtf8(decode(text)).toString("hex")}`;
  } catch (error) {
    if (rejection && error instanceof rejection) return `error\t${error}`;
    throw error;
  }
}

process.stdout.write(`ready\tNode ${name}\t${process.versions.node}\n`);
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [seq, hex, charset] = line.split("\t");
  process.stdout.write(`${seq}\t${reply(Buffer.from(hex, "hex"), charset)}\n`);
});
