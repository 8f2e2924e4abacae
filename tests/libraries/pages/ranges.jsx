import { Rating, Slider as MuiSlider } from "@mui/material";
import { Calendar, DatePicker, Rate, Slider, TimePicker } from "antd";
import dayjs from "dayjs";
import { query, render, useModel } from "./shared.jsx";

/** `control` takes the value and a way to change it. With `?refuse`, the page keeps the old one. */
function Field({ name, initial, control }) {
  const [value, setValue] = useModel(name, initial);
  return (
    <div style={{ width: 400, margin: 16 }}>
      <div>{name}</div>
      {control(value, (next) => query.has("refuse") || setValue(next))}
    </div>
  );
}

const dated = (Picker, kept, props) => (value, set) => (
  <Picker value={dayjs(value)} onChange={(day) => set(day?.format(kept))} {...props} />
);
const MINUTES = "YYYY-MM-DDTHH:mm";
const FIELDS = {
  Price: [[10, 40], (value, set) => <Slider range value={value} onChange={set} />],
  Weight: [[10, 40], (value, set) => <MuiSlider value={value} onChange={(_, next) => set(next)} />],
  Service: [1, (value, set) => <Rate value={value} onChange={set} />],
  Taste: [1, (value, set) => <Rating value={value} onChange={(_, next) => set(next)} />],
  Month: ["2027-01", dated(DatePicker, "YYYY-MM", { picker: "month", format: "MMM YYYY", inputReadOnly: true })],
  Expiry: ["2027-01", dated(DatePicker, "YYYY-MM", { picker: "month", format: "MM/YY" })],
  Meeting: ["2027-01-20T09:00", dated(DatePicker, MINUTES, { showTime: true, format: "DD/MM/YYYY hh:mm A" })],
  Call: ["2027-01-20T09:00", dated(DatePicker, MINUTES, { showTime: true, inputReadOnly: true })],
  Alarm: [
    "09:00",
    (value, set) => <TimePicker value={dayjs(`2027-01-20T${value}`)} onChange={(time) => set(time.format("HH:mm"))} />,
  ],
  Stay: [
    [],
    (value, set) => (
      <DatePicker.RangePicker
        value={value.map((day) => dayjs(day))}
        defaultPickerValue={dayjs("2027-01-01")}
        onChange={(_, days) => set(days)}
      />
    ),
  ],
  Arrival: ["2027-01-20", dated(Calendar, "YYYY-MM-DD", { fullscreen: false })],
};

render(
  Object.entries(FIELDS).map(([name, [initial, control]]) => (
    <Field key={name} name={name} initial={initial} control={control} />
  )),
);
