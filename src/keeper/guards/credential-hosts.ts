// A setup outlasts its script, and a later call may take the tab anywhere. So one that holds a credential is tied to
// the hosts that its own script used.
import { LIMITS } from "../../core/limits.ts";
import { isCredentialHeader, type Setup } from "../../protocol/messages.ts";

/** The script that made each setup. One that was read from disk has none. */
const setters = new WeakMap<Setup, { gone: boolean }>();
const notedHosts = new WeakMap<Setup, Set<string>>();

export function headersOf({ commands }: Setup): Record<string, string> {
  const params = commands.find(({ method }) => method === "Network.setExtraHTTPHeaders")?.params;
  return (params as { headers?: Record<string, string> } | undefined)?.headers ?? {};
}

function isInitScript({ key }: Setup): boolean {
  return key.startsWith("init ");
}

/** What it holds that must not follow the tab to another site: header names, or `httpCredentials`. */
export function credentialsOf(setup: Setup): string[] {
  if (setup.key !== "httpCredentials") return Object.keys(headersOf(setup)).filter(isCredentialHeader);
  return (setup.value as { origin?: string } | undefined)?.origin ? [] : [setup.key];
}

export function recordSetter(setup: Setup, client: { gone: boolean }): void {
  if (setup.private || (!isInitScript(setup) && credentialsOf(setup).length === 0)) return;
  setup.authorizedHosts = [];
  setters.set(setup, client);
}

export function isSetBy(setup: Setup, client: object): boolean {
  return setters.get(setup) === client;
}

/** Until its script ends, a setup holds for every host. */
export function isSetterRunning(setup: Setup): boolean {
  return setters.get(setup)?.gone === false;
}

export function addHost(setup: Setup, host: string): void {
  const hosts = (setup.authorizedHosts ??= []);
  if (host && !hosts.includes(host) && hosts.length < LIMITS.hosts) hosts.push(host);
}

/** Whether the setup is meant for a host that is being used. One that was made on a blank tab is for the next site. */
export function admitHost(setup: Setup, host: string): boolean {
  if (isSetterRunning(setup) || !setup.authorizedHosts?.length) addHost(setup, host);
  return isSetterRunning(setup) || setup.authorizedHosts!.includes(host);
}

/** Tells, once for each host, what was not sent there. */
export function noteWithheld(space: { note(text: string): void }, setup: Setup, host: string): void {
  const noted = notedHosts.getOrInsert(setup, new Set<string>());
  if (noted.has(host)) return;
  noted.add(host);
  const names = credentialsOf(setup).map((name) =>
    name.replace(/^(authorization|cookie)$/, (word) => word[0]!.toUpperCase() + word.slice(1)),
  );
  const what = setup.key === "httpCredentials" ? "httpCredentials login" : `${names.join(" and ")} header`;
  space.note(`the ${what} that an earlier call set was not sent to ${host}; set it again if it is meant for that site`);
}

/** The names of a setup's credentials, if a request to these hosts must go without them. */
export function withheldFrom(space: { note(text: string): void }, setup: Setup | undefined, hosts: string[]): string[] {
  if (!setup || credentialsOf(setup).length === 0) return [];
  const refused = hosts.filter((host) => !admitHost(setup, host));
  for (const host of refused) noteWithheld(space, setup, host);
  return refused.length > 0 ? credentialsOf(setup) : [];
}

/** An init script may plant a token, and may as well be meant for every site. So it runs, and the first other one is named. */
export function noteInitScript(space: { note(text: string): void }, setups: Setup[], host: string): void {
  const unexpected = setups.filter((setup) => isInitScript(setup) && !admitHost(setup, host) && !notedHosts.has(setup));
  for (const setup of unexpected) notedHosts.set(setup, new Set([host]));
  if (unexpected.length > 0)
    space.note(
      `an init script that an earlier call added also runs on ${host}; if it holds a credential, use another space`,
    );
}
