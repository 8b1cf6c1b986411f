import { download } from "./api.js";
import { button, h, toast } from "./dom.js";

/** `address(suffix)` is that of a report. */
export function reportButtons(address, archive) {
  const saver = (suffix) => async () => {
    toast("Writing the report…");
    await download(address(suffix));
  };
  return [
    button("Confirm and save PDF", saver("pdf"), { symbol: "check", look: "primary big" }),
    h(
      ".row.even",
      button("Excel", saver("xlsx")),
      button("CSV", saver("csv")),
      button("GeoJSON", saver("geojson")),
      button("Archive", archive, { download: "" }),
    ),
  ];
}
