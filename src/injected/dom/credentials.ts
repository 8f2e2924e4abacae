// Tells the fields that hold a key or a token in plain text, by what the page calls them.
import { isSecret, isTextField, type TextField } from "./states.ts";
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
export function namesOfField(field: TextField): string[] {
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
