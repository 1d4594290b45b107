// Talking to the server. Only the latest request is ever answered, and each failure says what to do.
const MAX_BYTES = Number(document.body.dataset.maxBytes);
let latest = null;

const cancelRequest = () => latest?.abort();

// Gives the page and its warnings, or null if the request was cancelled or replaced.
async function requestPage(address, body) {
  cancelRequest();
  const { signal } = latest = new AbortController();
  // A server that refuses a body hangs up, which a browser may report as a failure of the network.
  if (body.size > MAX_BYTES) {
    throw new Error(`This is over the server's limit of ${MAX_BYTES.toLocaleString("en")} bytes. Send less, or start the server with a larger --max-bytes.`);
  }
  let response, text;
  try {
    response = await fetch(address, { method: "POST", body, signal });
    text = await response.text();
  } catch {
    if (signal.aborted) return null;
    throw new Error("The server did not answer. Check that “hypotaxis serve” is still running and that you are connected, then try again.");
  }
  if (signal.aborted) return null;
  if (!response.ok || !text.includes('<meta name="generator" content="Hypotaxis">')) throw new Error(failureOf(response.status, text));
  return { page: text, warnings: JSON.parse(response.headers.get("Hypotaxis-Warnings") ?? "[]") };
}

function failureOf(status, text) {
  try {
    const { detail } = JSON.parse(text);
    if (typeof detail === "string") return `It could not be parsed: ${detail}`;
  } catch {
    // A proxy answers with a page of its own.
  }
  if (status === 413) return "A proxy in front of the server refused this as too large (413). Send less, or raise the proxy's limit.";
  if (status === 504) return "A proxy in front of the server gave up waiting (504). Try a shorter text, or raise the proxy's time limit.";
  if (status === 502 || status === 503) return `A proxy could not reach the server (${status}). Check that “hypotaxis serve” is still running, then try again.`;
  if (status >= 500) return `The server failed (${status}). Its log says why. Try again, or try another text.`;
  return `Something other than the server answered (${status}), perhaps to ask for a password. Reload this page, then try again.`;
}
