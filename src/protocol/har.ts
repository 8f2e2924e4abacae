// What we write and read of HAR 1.2. Fields that start with an underscore are Playwright's additions.
import type { Header } from "./headers.ts";

/** The comment on a body that the HAR lacks, which must not be replayed as an empty one. */
export const NOT_RECORDED = "not recorded";

export interface HarContent {
  mimeType: string;
  text?: string;
  encoding?: "base64";
  comment?: string;
  /** The name of a file that has it: beside the HAR, or in the same zip. */
  _file?: string;
}

interface HarMessage {
  httpVersion: string;
  headers: Header[];
  cookies: never[];
  headersSize: number;
  bodySize: number;
}

export interface HarEntry {
  startedDateTime: string;
  time: number;
  request: HarMessage & { method: string; url: string; queryString: Header[]; postData?: HarContent };
  response: HarMessage & {
    /** -1 for a request that got no response. */
    status: number;
    statusText: string;
    content: HarContent & { size: number };
    redirectURL: string;
    _failureText?: string;
  };
  cache: object;
  timings: { send: number; wait: number; receive: number };
}
