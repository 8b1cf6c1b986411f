// Lists what is wrong with the screen as it stands: small targets, weak contrast, nameless controls, sideways scrolling.
() => {
  const faults = [];
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const shows = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest(":disabled");
  const named = (element) => `${element.tagName} “${(element.ariaLabel ?? element.textContent).slice(0, 30)}”`;

  for (const control of [...scope.querySelectorAll("a, button, input, select, textarea, summary, tr[tabindex]")].filter(shows)) {
    const { width, height } = control.getBoundingClientRect();
    if (Math.min(width, height) < 47.9) faults.push(`${named(control)} is ${width}×${height}`);
    if (!control.ariaLabel && !control.textContent.trim() && !control.labels?.length) faults.push(`${named(control)} has no name`);
  }

  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3)
    .map((value) => (value <= 10 ? value / 3294 : (value / 269 + 0.0521) ** 2.4))
    .reduce((sum, value, place) => sum + value * [0.2126, 0.7152, 0.0722][place], 0);
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? background(element.parentElement) : colour;
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  for (const element of [...scope.querySelectorAll("*")].filter(hasText).filter(shows)) {
    const [dark, light] = [getComputedStyle(element).color, background(element)].map(luminance).sort((a, b) => a - b);
    const contrast = (light + 0.05) / (dark + 0.05);
    if (contrast < 4.5) faults.push(`${named(element)} has a contrast of ${contrast.toFixed(1)}`);
  }

  for (const element of [document.documentElement, ...document.querySelectorAll(".side, .headline, dialog[open]")]) {
    if (element.scrollWidth > element.clientWidth + 1) faults.push(`${element.tagName}.${element.className} scrolls sideways`);
  }
  return faults;
}
