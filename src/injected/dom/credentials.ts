// Tells the fields that hold a key, a code or another secret in plain text, by what the page calls them.
import { controlOf, isSecret, isTextField, type TextField } from "./states.ts";
import { attribute, referencedElements, selfAndAncestors } from "./tree.ts";

/** The word comes last: a "token name" or a "key ID" is no secret. */
const KEY_NAME =
  /\b((api|access|secret|private|auth\w*|signing|encryption|license|recovery|stream) ?key|secret|token|pass ?(word|phrase))( ?\(.*\)| value)? ?$/;
/** Unlike a word, a number, a path or an address, a key is long and mixes digits or cases with its letters. */
const KEY_TEXT = /^-----BEGIN |^(?![/~.]|\w+:\/\/)(?=.*[a-z].*[A-Z\d]|.*[A-Z\d].*[a-z]|.*[A-Z].*\d)\S{10,}$/;
const MOST_WRAPPERS = 3;

function inWords(name: string): string {
  return name
    .slice(0, 100)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\s_.:*[\]-]+/g, " ")
    .toLowerCase();
}

/** Each thing that the page calls a field, in lower-case words. */
function namesOfField(field: TextField): string[] {
  const labels = [...(field.labels ?? []), ...referencedElements(field, "aria-labelledby")];
  // Dropdowns call themselves a `new-password` only to keep Chrome's own suggestions away.
  const purpose = field.role === "combobox" ? [] : ["autocomplete"];
  const own = ["aria-label", "placeholder", "name", "id", "title", ...purpose].map(
    (name) => attribute(field, name) ?? "",
  );
  // A field with no label is often named by the text before it, or before its wrapper.
  const captions = selfAndAncestors(field)
    .take(labels.length === 0 ? MOST_WRAPPERS : 0)
    .map((each) => (each.previousElementSibling ?? each.previousSibling)?.textContent?.trim());
  return [...labels.map(({ textContent }) => textContent), ...own, captions.find(Boolean) ?? ""].map(inWords);
}

/** Whether a reading of the page must leave out its value, as that of a password. `shownName` may be a caption. */
export function holdsCredential(element: Element, shownName = ""): boolean {
  if (isSecret(element)) return true;
  if (!isTextField(element) || !KEY_TEXT.test(element.value.slice(0, 200).trim())) return false;
  return [inWords(shownName), ...namesOfField(element)].some((name) => KEY_NAME.test(name));
}

const SENSITIVE_NAME = new RegExp(
  [
    "pass ?(word|code|phrase|wd|wort)|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호",
    "secret|token|api ?key|one time|验证码",
    "\\b(pass|pwd?|[th]?otp|2fa|mfa|pin|tan|key|ssn|cv[cv]2?|csc|ccv|cc (num|number|exp|csc))\\b",
    "card ?(num|no\\b|#)|(credit|debit) card|^ ?card ?$|kartennummer|numéro de carte|número de (la )?tarjeta",
  ].join("|"),
);
const CODE = /\bcode\b/;
const PUBLIC_CODE =
  /\b(zip|post|postal|promo|promotion|coupon|discount|country|area|product|airport|source|colou?r) code/;

/** Whether its text stays out of logs and reports. Snapshots hide only the narrower kind, `holdsCredential`. */
export function isSensitive(field: Element): boolean {
  if (isSecret(field)) return true;
  if (!isTextField(field)) return false;
  const names = namesOfField(field);
  if (names.some((name) => SENSITIVE_NAME.test(name))) return true;
  if (!(field instanceof HTMLInputElement)) return false;
  return (
    field.maxLength === 1 || (names.some((name) => CODE.test(name)) && !names.some((name) => PUBLIC_CODE.test(name)))
  );
}

/** For the element that a call acts on, which may be a label, or a wrapper of one field or of a row of boxes. */
export function holdsSensitiveText(element: Element): boolean {
  const inputs = [...element.querySelectorAll("input")];
  return isSensitive(controlOf(element)) || inputs.some(isSecret) || (inputs.length > 0 && inputs.every(isSensitive));
}
