// Tells the fields whose text stays out of logs and reports. Snapshots hide only the narrower kind, `holdsCredential`.
import { namesOfField } from "../dom/credentials.ts";
import { controlOf, isSecret, isTextField } from "../dom/states.ts";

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
