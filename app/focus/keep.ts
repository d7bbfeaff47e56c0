/**
 * Many controls go away when they are used: a menu's item, a link to another node, the last "Next".
 * The browser then drops the focus, and someone at a keyboard loses their place. This hands it on.
 */

const CONTROLS = 'button:enabled, a[href], select:enabled, summary, [tabindex="0"]';

export function keepFocus(): void {
  /** The focused control and its ancestors, nearest first, as they were when it got the focus. */
  let path: HTMLElement[] = [];

  const handOn = () => {
    const [control, ...ancestors] = path;
    if (!control || isUsable(control)) return;
    if (document.activeElement === control || document.activeElement === document.body) {
      successor(control, ancestors)?.focus({ preventScroll: true });
    }
  };
  // Removing or hiding a control changes its size. Observing that is cheaper than observing the whole DOM.
  const resizes = new ResizeObserver(() => requestAnimationFrame(handOn));
  const disabling = new MutationObserver(handOn);
  const forget = () => {
    path = [];
    resizes.disconnect();
    disabling.disconnect();
  };

  addEventListener("pointerdown", forget, true);
  addEventListener("focusin", (event) => {
    forget();
    const control = event.target;
    if (!(control instanceof HTMLElement && control.matches(":focus-visible"))) return;
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
    resizes.observe(control);
    disabling.observe(control, { attributeFilter: ["disabled"] });
  });
}

/** The element that should get the focus: a redrawn copy of the lost control, or else the nearest other one. */
function successor(lost: HTMLElement, ancestors: HTMLElement[]): HTMLElement | undefined {
  for (const ancestor of ancestors.filter(isUsable)) {
    const controls = [...ancestor.querySelectorAll<HTMLElement>(CONTROLS)].filter(isUsable);
    const twin = controls.find((control) => nameOf(control) === nameOf(lost));
    const found = twin ?? (ancestor.hasAttribute("tabindex") ? ancestor : controls[0]);
    if (found) return found;
  }
  return undefined;
}

function isUsable(element: HTMLElement): boolean {
  return element.checkVisibility({ visibilityProperty: true }) && !element.matches(":disabled");
}

function nameOf(control: HTMLElement): string | null {
  return control.getAttribute("aria-label") ?? control.textContent;
}
