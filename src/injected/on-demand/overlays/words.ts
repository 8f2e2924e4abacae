// The words by which a banner and its buttons are recognised. They only ever choose a button: whether the banner went is checked by looking.

function anyOf(words: string): RegExp {
  return new RegExp(words.trim().replace(/\s*\n\s*/g, "|"), "iu");
}

export const ABOUT_COOKIES = anyOf(`
  cookie|gdpr|rgpd|dsgvo|tracking technolog|personal (data|information)|store and/or access|privacy (choices|preferences|settings)
  your privacy|einwilligung|datenschutzeinstell|traceurs|consentement|consentimiento|ciastecz|çerez|eväste|kakor|informasjonskapsl|süti
  kolačić|piškot|slapuk|sīkdat|küpsis|куки|кукі|бисквитки|クッキー|쿠키|คุกกี้|ملفات تعريف الارتباط|الكوكيز|עוגיות|कुकी`);
/** In English a cookie may be a biscuit, so the text must also say what it is for. */
export const ENGLISH = /\b(the|of|and|this|you|your|order|for)\b/i;
export const ABOUT_PRIVACY = anyOf(`
  \\b(we|site|website|partners)\\b.{0,80}\\b(use|uses|using|store|set|serve|place)s?\\b|use of cookies|privacy|consent|tracking|analytic|advertis|browsing
  (accept|allow|reject|necessary|essential|optional) (all )?cookies|cookie (policy|settings|preferences|notice)`);
export const CONSENT_MARKUP =
  /cookie[-_]?(banner|bar|notice|consent|law|wall|popup|notif)|consent|gdpr|onetrust|didomi|usercentrics|cookiebot|sp_message|(^|[\s_-])cmp($|[\s_-])/i;

export const DECLINES = anyOf(`
  \\b(reject|decline|deny|refuse|disagree|disallow|opt.out|do not (accept|agree|consent|allow|sell)|don.t (accept|agree|allow))|^no,? thank
  without (accepting|agreeing|consent)|\\bonly\\b.*(necessary|essential|required|functional)|(necessary|essential|required|functional)\\b.*\\bonly
  ablehnen|verweigern|nur (die |technisch )?(notwendig|erforderlich|essen[tz]iell)|ohne (zustimmung|einwilligung|zu akzeptieren)|nicht (zustimmen|akzeptieren|einverstanden)
  refus|rejeter|sans accepter|(uniquement|seulement).*(nécessaires|essentiels)|(nécessaires|essentiels) (uniquement|seulement)
  rechaz|denegar|sin aceptar|no acept|s[oó]lo.*(necesari|esencial|necessari|essenzial|tecnic)|rifiut|senza accettare|non accett|rejeit|recus|(apenas|somente).*(necessári|essenciai)|rebutj
  weiger|afwijzen|alleen.*(noodzakelijk|functione|essenti)|avvisa|\\bneka|avböj|(endast|bara) nödvändiga|\\bafvis|\\bavvis|avslå|(kun|bare) nødvendige|hylkää|kieltäy|vain välttämät
  odrzu[cć]|nie zgadzam|tylko.*(niezbędn|wymagan)|odmítn|odmietn|nesouhlas|(pouze|jen) nezbytn|elutas|csak.*szükséges|resping|refuz|odbij|zavrni|atmesti|noraid|keeldu
  reddet|kabul etmiyorum|(yalnızca|sadece).*(gerekli|zorunlu)|απόρριψη|απορριψη|отклон|отказ|только необходим|не принима|відхил|відмов|лише необхідн|отхвърл
  拒否|同意しない|必須.*のみ|必要.*のみ|拒绝|拒絕|不同意|不接受|[仅僅只].*必[要需]|거부|동의하지|필수.*만|ปฏิเสธ|từ chối|tolak|رفض|דחה|דחיי|अस्वीकार`);
export const ACCEPTS = anyOf(`
  \\b(accept|agree|allow|consent|got it|understand)|^(ok|okay|yes)\\b|akzeptier|zustimm|stimme zu|einverstanden|annehmen|zulassen|erlauben|autoriser|acept|permitir|accett|aceit
  akkoord|toestaan|godkänn|tillåt|tillad|godta|hyväksy|akceptuj|zgadzam|přijm|souhlas|elfogad|kabul|αποδοχ|приня|соглас|прийня|同意|接受|許可|동의|수락|허용|ยอมรับ|chấp nhận|terima|قبول|موافق`);
/** "Accept selection" saves what is ticked, which is nothing once the boxes have been cleared. */
export const SAVES = anyOf(`
  \\b(save|confirm)|selection|selected|speichern|auswahl|enregistrer|sauvegarder|valider|sélection|guardar|selecci|salva|selezion|opslaan|bevestig|spara|\\bgem\\b|lagre|tallenna
  zapisz|uložit|mentés|kaydet|сохран|зберег|保存|저장`);
export const ALL = /\b(all|alle[sn]?|alla|tout|tous|tod[oa]s?|tutt[io]|wszystk\w+)\b|все|すべて|全部|모두/iu;
export const OPENS_SETTINGS = anyOf(`
  settings|preferences|options|manage|customi[sz]e|choices|einstellung|anpass|verwalten|paramétr|paramètres|personnalis|gérer|configur|ajustes|personaliz|preferenc|impostazion|gestisci
  instellingen|voorkeuren|inställning|indstilling|innstilling|asetuk|ustawienia|nastavení|beállítás|ayarlar|настро|налашт|設定|设置|설정`);
/** Declining in this way costs money. */
export const PAYS = /\bpay|subscri|abonn|abbona|suscrib|pagar|[€$£]/i;
export const CLOSING_ACCEPTS =
  /(clos|dismiss|chiud|ferm|cerr|schlie)[^.]{0,120}(accept|agree|consent|accett|acept|stimm)/i;

export const CLOSES = anyOf(`
  ^[×✕✖✗✘╳x]$|^(close|dismiss)( (this|the|dialog|modal|popup|pop-up|window|banner|offer|tour|message|newsletter)\\b.*)?$
  ^(schlie(ß|ss)en|fermer|cerrar|chiudi|fechar|sluiten|stäng|luk|lukk|sulje|zamknij|zavřít|bezárás|kapat|закрыть|закрити|閉じる|关闭|關閉|닫기|إغلاق)$`);
/** These turn an offer down, and are no answer that a real question would have. */
export const TURNS_DOWN = anyOf(`
  ^no,? thank|^not now|^maybe later|^remind me later|^(skip|end|exit) (the )?(tour|intro|tutorial)|^nein,? danke|^non,? merci|^no,? gra(cias|zie)|^nee,? bedankt`);
export const OFFER =
  /\d ?%|newsletter|subscri|sign up|discount|coupon|offer|\bsale\b|\btour\b|welcome|what.s new|our app|rabatt|abonn/i;
export const TOUR_STEP =
  /^(next|back|prev(ious)?|skip|done|finish|weiter|zurück|suivant|précédent|siguiente|anterior)\b|^[←→‹›]|\b(page|step|slide) \d+( of \d+)?$/i;
export const ANSWERS_NO = /^(no|cancel|discard|abbrechen|nein|annuler|non|cancelar|annulla|annuleren)$/i;
