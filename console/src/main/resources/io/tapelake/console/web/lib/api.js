/** @typedef {Record<string, string | number | bigint | boolean | null | undefined>} Query */

/** A refusal or failure, whose message is fit to show. */
export class ApiError extends Error {
  /**
   * @param {string} code such as `NOT_FOUND`
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * A path with a query string, less the values that are null, undefined or empty.
 *
 * @param {string} path
 * @param {Query} [query]
 */
export function url(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

/**
 * @template T
 * @param {string} path
 * @param {Query} [query]
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function get(path, query, signal) {
  return (await send(url(path, query), { signal: signal ?? null })).json();
}

/**
 * @template T
 * @param {string} path
 * @param {object} body
 * @returns {Promise<T>}
 */
export async function post(path, body) {
  return (await send(path, posting(body))).json();
}

/** @param {string} path */
export async function remove(path) {
  await send(path, { method: "DELETE" });
}

/**
 * Saves a file under the name that the server gives it, which is returned. With a body it posts.
 *
 * @param {string} path
 * @param {object} [body]
 */
export async function download(path, body) {
  const response = await send(path, body ? posting(body) : {});
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const link = document.createElement("a");
  link.download = /filename="(.+)"/.exec(disposition)?.[1] ?? "download";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return link.download;
}

/** @param {object} body */
function posting(body) {
  return {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body, (_, value) => (typeof value === "bigint" ? String(value) : value)),
  };
}

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function send(path, request) {
  const response = await fetch(path, request).catch((cause) => {
    throw request.signal?.aborted
      ? cause
      : new ApiError("UNAVAILABLE", "Cannot reach the console's server.");
  });
  if (response.ok) {
    return response;
  }
  const { error } = await response.json().catch(() => ({}));
  if (error?.code === "NOT_SIGNED_IN") {
    dispatchEvent(new Event("signed-out"));
  }
  throw new ApiError(
    error?.code ?? "UNAVAILABLE",
    error?.message ?? `Cannot do that: the server answered ${response.status}.`,
  );
}
