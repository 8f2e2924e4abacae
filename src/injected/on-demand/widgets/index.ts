export { blockImplicitSubmit, coverOf, dialogAround, leaveWidget, raiseField } from "../popups.ts";
export { blankSpotBeside, formAround } from "./around.ts";
export { readBoxes } from "./boxes.ts";
export { beginPicking, readCalendar, readOverview, readRange, shownDate, waysToType } from "./calendar.ts";
export { beginCell, cellEditor, cellText } from "./cell.ts";
export { countShown, readChoice, spotBesideChips } from "./dropdown.ts";
export {
  copiedText,
  drawnText,
  focusEditor,
  giveFocusBack,
  hidesItsText,
  selectable,
  selectEditContext,
  selectRange,
  shownTexts,
} from "./editor.ts";
export { emptyRequiredFields, findByIdentity, readDrawnToggle, readFormControl } from "./form.ts";
export { readGroup } from "./group.ts";
export { beginChoosing, hasClosedSomething, readOptions, scrollOptions } from "./option-popup.ts";
export { readRating } from "./rating.ts";
export { sectionWith } from "./sections.ts";
export { greatestNumber, readSegments } from "./segments.ts";
export { readHandles, readSlider, setSliderBeside } from "./slider.ts";
export { beginUpload, readUpload } from "./uploads.ts";
