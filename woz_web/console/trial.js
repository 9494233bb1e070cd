import { checkLengths } from "../static/length.js";

addEventListener("input", () => checkLengths(document));
