// The tracker of a page's work: what an action, a read and settle() wait for, and when a miss gives up.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { browserSuite } from "../../support/suite.js";

const test = browserSuite("waiting", {
  "/late": (request, response) => setTimeout(() => response.end("New"), 250),
  "/slow": (request, response) => setTimeout(() => response.end("New"), 2200),
  "/now": "now",
  "/unread": (request, response) =>
    response.writeHead(200, { "cache-control": "no-store", "content-length": 2 }).end("{}"),
  "/never": () => {},
});

const WORKER = (body) => `new Worker(URL.createObjectURL(new Blob(["${body}"])))`;
const view = (onclick, setup = "") =>
  `<button>Go</button><main id=view><p>Old</p><input></main><script>${setup};
    show = () => (view.innerHTML = "<p>New</p><input>"); document.querySelector("button").onclick = () => { ${onclick} }</script>`;

test("an action waits for the answers to the last click, and for the page to draw them", async ({ ego, server }) => {
  const urls = [
    "fetch('/late').then(show)",
    "fetch('/now').then(() => fetch('/late')).then(() => requestAnimationFrame(show))",
    "setTimeout(() => fetch('/late').then(() => setTimeout(show, 30)))",
  ].map((work) => server.page(view(work)));
  const seen = await ego.value(async (urls) => {
    const seen = [];
    for (const url of urls) {
      await page.goto(url);
      await page.getByText("Go").click();
      await page.locator("input").fill("Ada");
      await page.getByText("New").waitFor();
      seen.push(await page.locator("input").inputValue());
    }
    return seen;
  }, urls);
  assert.deepEqual(seen, ["Ada", "Ada", "Ada"]);
});

test("an action does not wait for a request that the script's route holds", async ({ ego, open }) => {
  await open(view("fetch('/late').then(show)"));
  const seen = await ego.value(async () => {
    const release = setTimeout(() => held.resolve(), 1900);
    const held = Promise.withResolvers();
    await page.route("**/late", (route) => held.promise.then(() => route.fulfill({ body: "" })));
    await page.getByText("Go").click();
    await page.locator("input").fill("Ada");
    const seen = await page.locator("p").innerText();
    clearTimeout(release);
    held.resolve();
    return seen;
  });
  assert.equal(seen, "Old");
});

test("a read of all matches or of the page sees the result of the last step", async ({ ego, server }) => {
  const spin =
    "const turning = view.querySelector('input').animate({ rotate: '1turn' }, { duration: 900, iterations: Infinity })";
  const urls = [
    view("history.pushState(0, '', '#new'); fetch('/late').then(show)"),
    view(
      "w.postMessage(1)",
      `w = ${WORKER("onmessage = () => setTimeout(postMessage, 250, 1)")}; w.onmessage = () => show()`,
    ),
    view(`view.lastChild.style.width = '20px'; ${spin}; setInterval(show, 450)`),
    // ExtJS looks out for an answer with an interval.
    view(`const call = (method, then) => {
      const request = new XMLHttpRequest();
      const timer = setInterval(() => request.readyState === 4 && (clearInterval(timer), then()), 83);
      request.open("POST", "/late");
      request.send(method);
    }; call("login", () => call("hosts", show))`),
  ].map((html) => server.page(html));
  const seen = await ego.value(async (urls) => {
    const reads = [
      () => page.markdown(),
      () => page.locator("p").allInnerTexts(),
      () => page.content(),
      () => page.look(),
    ];
    const seen = [];
    for (const [index, url] of urls.entries()) {
      await page.goto(url);
      await page.getByText("Go").click();
      seen.push(String(await reads[index]()).includes("Old"));
    }
    return seen;
  }, urls);
  assert.deepEqual(seen, [false, false, false, false]);
});

test("a miss on an idle page fails early and says so, unless the script has given a timeout", async ({ ego, open }) => {
  await open(
    `<button>Log in</button><script>fetch("/unread"); setInterval(() => {}, 200); setTimeout(() => {}, 60000)</script>`,
  );
  const [early, full] = await ego.value(() =>
    Promise.all(
      [undefined, { timeout: 2500 }].map((options) => page.getByText("Sign in").click(options).catch(String)),
    ),
  );
  assert.match(early, /^TimeoutError: .* found no match in [\d.]+ s\nThe page is idle/);
  assert.match(full, /found no match in 2.5 s(?![^]*idle)/);
});

/** Answers each message of a WebSocket after a while. */
function answerSockets(server, delay) {
  server.on("upgrade", (request, socket) => {
    const key = `${request.headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash("sha1").update(key).digest("base64");
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket.once("data", () => setTimeout(() => socket.end(Uint8Array.of(0x81, 1, 120)), delay)).on("error", () => {});
  });
}

test.full(
  "a miss waits for what a timer, a poll, a request, a worker or a socket brings late",
  async ({ ego, server }) => {
    const { createServer } = await import("node:http");
    const sockets = createServer();
    answerSockets(sockets, 2200);
    await new Promise((ready) => sockets.listen(0, "127.0.0.1", ready));
    const urls = [
      "setTimeout(show, 2200)",
      "setTimeout(() => setTimeout(show, 1300), 1300)",
      "let n = 0; setInterval(() => fetch('/now').then(() => ++n === 2 && show()), 1300)",
      "fetch('/slow').then(show)",
      `${WORKER("setTimeout(postMessage, 2200, 1)")}.onmessage = show`,
      `const s = new WebSocket('ws://127.0.0.1:${sockets.address().port}'); s.onopen = () => s.send(1); s.onmessage = show`,
      "view.animate({ opacity: 0.5 }, 2200).onfinish = show",
    ].map((work) => server.page(`<p id=view>Old</p><script>show = () => (view.textContent = "New"); ${work}</script>`));
    const seen = await ego.value(async (urls) => {
      const reading = [];
      for (const url of urls) {
        const tab = await page.context().newPage();
        await tab.goto(url);
        reading.push(tab.getByText("New").innerText().catch(String));
      }
      return await Promise.all(reading);
    }, urls);
    sockets.close();
    assert.deepEqual(seen, Array(urls.length).fill("New"));
  },
);

test.full("a click's timer is not taken for the page's poller, though a library wraps both", async ({ ego, open }) => {
  const wrapper = "const native = setTimeout; setTimeout = (f, ms) => native(function () { return f() }, ms)";
  await open(
    view("setTimeout(show, 300)", `${wrapper}; polls = 0; (function poll() { polls++; setTimeout(poll, 300) })()`),
  );
  const seen = await ego.value(async () => {
    await page.waitForFunction("polls > 5");
    await page.getByText("Go").click();
    return [await page.settle(), await page.locator("p").innerText()];
  });
  assert.deepEqual(seen, [true, "New"]);
});

test.full("goto does not wait for a picture that hangs, and a long poll is learnt", async ({ ego, server, open }) => {
  const url = server.page(`<h1>News</h1><img src=/never><script>fetch("/never?run=" + Date.now())</script>`);
  const { value, notes } = await ego.report(async (url) => {
    const responses = [await page.goto(url), await page.reload()];
    return responses.map(({ loaded }) => loaded);
  }, url);
  assert.deepEqual(value, [false, false]);
  assert.match(notes[0], /the page can be used, but .*\/never had not loaded/);
  // The first tab leaves its second request unanswered too.
  await ego.value(() => page.goto("about:blank"));
  await open(`<script>fetch("/never?run=3")</script>`);
  assert.equal(await ego.value(() => page.settle({ timeout: 3000 })), true);
});

test("waitForURL fails at once when its address opens in a popup", async ({ ego, open }) => {
  await open("<a href=/now target=_blank>Terms</a>");
  const report = await ego.failure(async () => {
    await page.getByText("Terms").click();
    await page.waitForURL("**/now");
  });
  assert.match(report, /has opened in a popup, not in this tab.*browser\.switchTab\("\w+"\)/);
});

test("a request that a navigation has abandoned has no response", async ({ ego, open }) => {
  await open("<p>Page");
  const response = await ego.value(async () => {
    const [request] = await Promise.all([page.waitForRequest("**/never"), page.evaluate("void fetch('/never')")]);
    await page.reload();
    return await request.response();
  });
  assert.equal(response, null);
});

test.full("a look waits for a script to fade a dialog out", async ({ ego, open }) => {
  await open(`<p>Home<div id=box><button>Close</button></div><script>
    const fade = (left) => left ? requestAnimationFrame(() => fade(left - 1, (box.style.opacity = left / 12))) : box.remove();
    box.onclick = () => fade(12)</script>`);
  const look = await ego.value(async () => {
    await page.control("Close").click();
    return await page.locator("body").look();
  });
  assert.match(look, /Home/);
  assert.doesNotMatch(look, /button "Close"/);
});

test.run();
