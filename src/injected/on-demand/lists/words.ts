// The words that help to find a list's controls and placeholders. They never show that a list is whole.

function anyOf(...lines: string[]): string {
  return `(?:${lines.join(" ").replaceAll(" ", "|").replaceAll("_", " ")})`;
}

const START = "(?<!\\p{L})";
const END = "(?!\\p{L})";

/** Starts of words, so that their endings may vary. */
const NEXT_STEMS = anyOf(
  "nächst weiter$ vorwärts vor$ ältere suivant siguiente próxim seguinte següent successiv avanti prossim volgende",
  "neste næste nästa næst seuraav vanhemmat następn dalej další následuj ďalš következő următo înainte sonraki ileri naslednj",
  "sljedeć sledeć järgmi nākam kitas toliau след далее впер[её]д наступн далі напред επόμεν التالي הבא بعدی अगला अगले",
  "পরবর্তী berikut selanjutnya seterusnya susunod tiếp trang_sau inayofuata",
);
export const NEXT_WORDS = new RegExp(
  `^\\W*((go|move|navigate) to (the )?)?(next( page| results| \\d+)?|older( posts| entries)?)\\W*$|${START}${NEXT_STEMS}|下一?[页頁]|次へ|次の|^次$|다음|ถัดไป`,
  "iu",
);

const PREVIOUS_STEMS = anyOf(
  "prev newer neuere vorherig précédent anterior precedent vorige forrige föregående edellin poprzedn předchoz",
  "előző önceki пред попередн προηγούμ السابق הקודם sebelum",
);
export const PREVIOUS_WORDS = new RegExp(`${START}${PREVIOUS_STEMS}|上一?[页頁]|前へ|前の|이전`, "iu");
export const JUMP_WORDS = /\b(last|letzte|dernière|última)\b|последн|[末尾][页頁]/iu;
/** These may lead to the page before, or out of the list. */
export const BACK_WORDS = /zurück|indietro|назад|^[‹<←❮〈⬅][\ufe0e\ufe0f]?$/iu;

const MORE_WORDS_ABROAD = anyOf(
  "mehr weitere plus davantage más mais més altri altre altro più meer mer mere flere fler fleiri meira lisää więcej",
  "více další viac több továbbiak mai_mult mai_multe daha_fazla devamını još više več rohkem vairāk daugiau ещё еще больше",
  "ще більше още περισσότερα περισσότερων المزيد עוד بیشتر مزید और अधिक আরও lainnya lebih_banyak lagi xem_thêm tải_thêm zaidi",
  "gehiago mwy tuilleadh máis më_shumë повеќе више повече მეტი ավելին көбірек daha_çox மேலும் మరిన్ని ಇನ್ನಷ್ಟು കൂടുതൽ વધુ थप",
);
export const MORE_WORDS = new RegExp(
  `^\\W*((show|load|view|see|get|fetch) (me |the )?(\\d+ )?(more|older|earlier|next|all)${END}|(\\d+ )?more( (results|items|rows|posts))?\\W*$)` +
    `|${START}${MORE_WORDS_ABROAD}${END}|更多|もっと|さらに|続きを|더 ?보기|เพิ่มเติม`,
  "iu",
);
/** "More" of something other than the list. */
export const OTHER_MORE =
  /erfahren|savoir|saber|saiba|info|op[ct]i|a[ck][ct]i|filt|detail|détail|hinzu|ajout|añad|agreg|了解/iu;

/** What the buttons under a list commonly do, other than bring more of it. */
const ACTION_STEMS = anyOf(
  "add$ new$ create save submit send apply delete remove clear reset cancel close back$ top$ edit export import download",
  "upload print copy share refresh reload select check sign log_?in log_?out buy pay order subscribe less$ fewer hide collapse help done$ ok$",
  "speicher lösch abbrech neu enregistr supprim annul guardar elimin cancel salva сохран удал добав",
);
export const OTHER_ACTIONS = new RegExp(`${START}${ACTION_STEMS.replaceAll("$", END)}|保存|删除|削除|追加|添加`, "iu");

/** What stands between the rows that are shown and the number of them all. */
const OF = anyOf(
  "of out_of von von_insgesamt de de_un_total_de sur di van av af z ze из з із / от από din dari trong من מתוך",
);
export const OF_WORDS = new RegExp(`\\d ?(\\p{L}+ )?\\(?${OF} ?\\d`, "iu");
export const SHOWING_WORDS =
  /show|display|result|item|entries|rows|records|zeig|ergebnis|eintr|affich|mostra|résultat|показ/iu;
export const PAGE_WORDS = /page|seite|p[aá]gina|sid[ae]|sivu|str[oa]n|oldal|sayfa|стр|стор|[页頁]|ページ|페이지|صفحة/iu;
const ROW_NOUNS = anyOf(
  "results items rows records entries matches hits ergebnisse einträge treffer résultats resultados registros risultati",
  "resultaten wyników результат записе",
);
/** A number of rows that stands alone, as in "57 results". */
export const TOTAL_WORDS = new RegExp(`\\d\\)? (\\p{L}+ )?${ROW_NOUNS}|${ROW_NOUNS}:? \\(?\\d|[共全] ?\\d`, "iu");
export const NO_TOTAL_WORDS = /\b(per|pro|par|por|max\w*|up to|select\w*|show|last|top)\b|[/每]/iu;
export const ESTIMATE_WORDS = /\b(about|approx\w*|more than|at least|ungefähr|etwa|environ)\b|\d\+/iu;

const LOADING = anyOf(
  "loading lädt laden wird_geladen chargement cargando carregando caricamento загрузка 加载中 読み込み中",
);
export const LOADING_TEXT = new RegExp(`^(${LOADING}( [\\p{L}\\d]+){0,2})?\\s*(…|\\.{3})$|^${LOADING}$`, "iu");
export const LOADING_FAILED =
  /^(?=.*(error|fail|could ?n.t|unable|fehl|erreur|ошибк|失败|失敗))(?=.*(load|fetch|laden|charg|carg|загруз|加载|読み込))|went wrong/iu;
