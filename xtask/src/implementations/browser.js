// Tests that run inside the page. `scenario` chooses one, and the outcome becomes the title.
{
  const problems = [];
  let checks = 0;
  const check = (what, holds) => (holds ? checks++ : problems.push(what));
  window.injected = () => problems.push("text ran as a script");
  addEventListener("error", (event) => problems.push(`script error: ${event.message}`));
  addEventListener("securitypolicyviolation", (event) => problems.push(`tried to load ${event.blockedURI}`));

  const find = (selector) => document.querySelector(selector);
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const names = (section) => visible(`${section} [data-row] th code`).map((node) => node.textContent);
  const rowOf = (section, name) => visible(`${section} [data-row]`).find((row) => row.cells[0].textContent.includes(name));
  const columnOf = (section, name) => visible(`${section} thead th`).find((cell) => cell.textContent.endsWith(name)).cellIndex;
  const buttonAt = (section, row, column) => rowOf(section, row).cells[columnOf(section, column)].firstChild;
  const isDark = () => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128;

  const filter = (values) => {
    const form = find("#filters");
    form.reset();
    for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
    form.dispatchEvent(new Event("input"));
  };

  const drillDown = (button) => {
    button.click();
    const text = find("dialog").open ? find("dialog").textContent : "";
    if (find("img")) problems.push("text became an element");
    find("dialog").close();
    return text;
  };

  const expectIn = (text, ...parts) => parts.forEach((part) => check(`details lack ${part}`, text.includes(part)));

  const press = (key) => {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    return document.activeElement;
  };

  const scenarios = {
    wide() {
      const total = names("#traps").length;
      check("both tables have every row", total >= 25 && names("#answers").length === total);

      filter({ language: "Go" });
      check("language filter", names("#traps").length === 3 && names("#answers").every((name) => name.startsWith("net/url")));
      check("findings follow the filter", visible("#findings li").length === 0);
      filter({ profile: "java" });
      check("profile filter", names("#traps").join() === "java.net.URLDecoder.decode");
      filter({ text: " RUBY  cgi" });
      check("text filter", names("#answers").join() === "CGI.unescape");
      filter({ text: "double-dec" });
      check("trap filter", visible("#traps .trap").length === 1 && names("#traps").length === total);
      filter({ text: "no such thing" });
      check("an empty result says so", names("#traps").length === 0 && visible("#nothing").length === 1);
      filter({ result: "deviation" });
      check("deviation filter", rowOf("#traps", "URLDecoder") && !rowOf("#traps", "g_uri_unescape_string"));
      check("only deviations are listed", visible("#findings li").every((card) => card.dataset.status === "deviation"));
      filter({ result: "documented" });
      check("documented filter", !rowOf("#traps", "URLDecoder") && rowOf("#traps", "g_uri_unescape_string"));
      filter({ result: "failed deviation documented" });
      check("failing filter", rowOf("#traps", "URLDecoder") && rowOf("#traps", "g_uri_unescape_string") && !rowOf("#traps", "PathUnescape"));
      filter({});

      expectIn(
        drillDown(buttonAt("#traps", "nkf", "double-decoding")),
        'input"%2541"expected"%41"actual"A"rerununpercent check --id twice/letter nkf',
        "Fix",
        "Deviation: Decodes a leading %25 twice",
      );
      expectIn(drillDown(buttonAt("#answers", "new URLSearchParams", "Ł%20%")), 'expected"Ł %"actual"A %"', "Recorded with");
      expectIn(drillDown(buttonAt("#answers", "URLDecoder", "%+1")), 'expectedan erroractual"\\u0001"');
      expectIn(drillDown(buttonAt("#traps", "g_uri_unescape_string", "nul")), "Documented difference");
      expectIn(drillDown(buttonAt("#traps", "PathUnescape", "Decoder")), "rfc3986", "Promise");
      const samples = visible("#findings button, thead button, tbody th button, #traps [data-row='0'] button");
      check("every kind of button has details", samples.every((button) => drillDown(button).length > 100));

      check("a table is one tab stop", visible("table button[tabindex='0']").length === 2);
      const first = find("#traps button[tabindex='0']");
      first.focus();
      const right = press("ArrowRight");
      check("right arrow", right.closest("tr") === first.closest("tr") && right.parentElement.cellIndex === 2);
      const below = press("ArrowDown");
      check("down arrow", below.closest("tr").dataset.row === "1" && below.parentElement.cellIndex === 2);
      drillDown(below);
      check("focus returns from the details", document.activeElement === below);

      const marks = visible("#traps .keys .mark").map((mark) => mark.textContent);
      check("each status has a sign of its own", new Set(marks).size === 8);
      check("starts light", !isDark());
      find("[name=theme]").click();
      check("switches to dark", isDark());
    },

    narrowAndDark() {
      check("follows a dark system", isDark());
      check("only the tables scroll sideways", innerWidth <= 500 && document.documentElement.scrollWidth <= innerWidth);
      buttonAt("#traps", "nkf", "buffer-boundary").click();
      check("the details fit", find("dialog").scrollWidth <= innerWidth);
    },

    hostile() {
      const markup = "<img src=x onerror=injected()>";
      check("a name stays text", names("#traps")[0].includes(markup));
      check("a missing runtime is not passed", visible("#traps td .not-run").length === 1 && visible("#traps td .passed").length === 0);
      check("every detail opens", visible("main button").every((button) => drillDown(button).includes(markup)));
      check("no script was added", document.scripts.length === 3);
    },
  };

  addEventListener("load", () => {
    try {
      scenarios[scenario]();
    } catch (error) {
      problems.push(error.stack);
    }
    document.title = problems.length ? problems.join("; ") : `ok: ${checks} checks`;
  });
}
