// Reads a JSON list of texts, and writes what the function named makes of each.
const functions = {
  encodeURIComponent,
  encodeURI,
  URLSearchParams: (text) => new URLSearchParams([["", text]]).toString().slice(1),
  // The last `&` keeps the URL parser from trimming the query.
  "URL.searchParams": (text) => JSON.stringify([...new URL(`http://a/?${text}&`).searchParams]),
};
const texts = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(texts.map((text) => functions[process.argv[2]](text))));
