// unpercent check --profile ecmascript-component -- node node.js
function reply(bytes, charset) {
  const text = bytes.toString();
  const isText = Buffer.from(text).equals(bytes);
  if (!isText || !["-", "utf-8"].includes(charset)) return "unsupported";
  try {
    const output = decodeURIComponent(text); // Replace this line with a call of your decoder.
    return `ok\t${wtf8(output)}`;
  } catch (error) {
    if (error instanceof URIError) return "error";
    throw error;
  }
}

// Hex of the text. Buffer.from alone would hide a lone surrogate as U+FFFD.
function wtf8(text) {
  const lone = (unit) => [0xed, 0xa0 | ((unit >> 6) & 31), 0x80 | (unit & 63)];
  const bytes = (part, i) =>
    Buffer.from(i % 2 ? lone(part.charCodeAt()) : part);
  return Buffer.concat(text.split(/(\p{Cs})/u).map(bytes)).toString("hex");
}

import("node:readline").then(async ({ createInterface }) => {
  console.log("ready\tmy-decoder\t1.0");
  for await (const line of createInterface({ input: process.stdin })) {
    const [seq, hex, charset] = line.split("\t");
    console.log(`${seq}\t${reply(Buffer.from(hex, "hex"), charset)}`);
  }
});
