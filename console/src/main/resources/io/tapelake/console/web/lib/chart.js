// The server takes this file from uPlot's WebJar.
export { default as uPlot } from "/assets/vendor/uplot.js";
