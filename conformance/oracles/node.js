// Node's globals answer for ecmascript-*. whatwg-url, which follows the URL Standard step by step,
// and @exodus/bytes answer for the WHATWG profiles and encode sets.
const readline = require("node:readline");
const url = require("whatwg-url/lib/percent-encoding");
const { TextDecoder, normalizeEncoding } = require("@exodus/bytes/encoding.js");
const { percentEncodeAfterEncoding } = require("@exodus/bytes/whatwg.js");

const NODE = `Node ${process.versions.node}`;
const WHATWG_URL = `whatwg-url ${require("whatwg-url/package.json").version}`;

const GLOBALS = {
  "ecmascript-component": ["ECMA-262 19.2.6.2", decodeURIComponent],
  "ecmascript-uri": ["ECMA-262 19.2.6.1", decodeURI],
  "ecmascript-unescape": ["ECMA-262 B.2.1.2", unescape],
};

const ENCODERS = {
  component: ["encodeURIComponent", encodeURIComponent],
  "ecmascript-uri": ["encodeURI", encodeURI],
  form: ["URLSearchParams", (text) => String(new URLSearchParams([["", text]])).slice(1)],
};

const SETS = {
  "c0-control": url.isC0ControlPercentEncode,
  fragment: url.isFragmentPercentEncode,
  query: url.isQueryPercentEncode,
  "special-query": url.isSpecialQueryPercentEncode,
  path: url.isPathPercentEncode,
  userinfo: url.isUserinfoPercentEncode,
  component: (code) => url.isUserinfoPercentEncode(code) || Buffer.from("$%&+,").includes(code),
  form: url.isURLEncodedPercentEncode,
};

function wtf8(text) {
  const lone = (unit) => [0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)];
  const bytes = (char) => Buffer.from(char.isWellFormed() ? char : lone(char.charCodeAt(0)));
  return Buffer.concat(Array.from(text, bytes));
}

const ok = (bytes, source) => ["ok", Buffer.from(bytes).toString("hex"), source];

function decode(profile, input) {
  if (profile in GLOBALS) {
    const [clause, decoder] = GLOBALS[profile];
    const source = `${clause}; ${NODE} ${decoder.name}`;
    try {
      return ok(wtf8(decoder(input.toString())), source);
    } catch (error) {
      if (!(error instanceof URIError)) throw error;
      return ["error", "", source];
    }
  }
  const spaced = profile === "bytes-form" ? input.map((byte) => (byte === 0x2b ? 0x20 : byte)) : input;
  return ok(url.percentDecodeBytes(spaced), WHATWG_URL);
}

function encode(set, ncr, charset, text) {
  if (charset === "utf-8" && set in ENCODERS) {
    const [name, encoder] = ENCODERS[set];
    return ok(encoder(text), `${NODE} ${name}`);
  }
  if (!(set in SETS) || normalizeEncoding(charset) !== charset) return ["unsupported"];
  const source = `WHATWG URL 1.3; the sets of ${WHATWG_URL} in ${process.env.EXODUS_BYTES}`;
  const decoder = new TextDecoder(charset, { ignoreBOM: true });
  const comesBack = (char) =>
    decoder.decode(url.percentDecodeString(percentEncodeAfterEncoding(charset, char, "%"))) === char;
  if (!ncr && ![...text].every(comesBack)) return ["error", "unmappable", source];
  const printable = Array.from({ length: 95 }, (_, index) => index + 0x20);
  const members = String.fromCharCode(...printable.filter(SETS[set]));
  return ok(percentEncodeAfterEncoding(charset, text, members, set === "form"), source);
}

readline.createInterface({ input: process.stdin }).on("line", (request) => {
  const [task, charset, hex] = request.split("\t");
  const [verb, set] = task.split(" ");
  const input = Buffer.from(hex, "hex");
  const reply = set
    ? encode(set, verb === "encode-ncr", charset === "-" ? "utf-8" : charset, input.toString())
    : decode(task, input);
  console.log(reply.join("\t"));
});
