type Child = Node | string;
type Attributes = Record<string, string | number>;

function filled<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.append(...children); // a string becomes text, never markup
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: string, title: string, press: () => void): HTMLButtonElement {
  const element = html("button", { type: "button", title }, label);
  element.addEventListener("click", press);
  return element;
}

/** The options are pairs of a value and its label. */
export function select(name: string, options: [string, string][], chosen: string, choose: (value: string) => void) {
  const element = html("select", { "aria-label": name });
  element.append(...options.map(([value, label]) => html("option", { value }, label)));
  element.value = chosen;
  element.addEventListener("change", () => choose(element.value));
  return element;
}

export function onEnter(input: HTMLInputElement, enter: (text: string) => void): HTMLInputElement {
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      enter(input.value.trim());
    }
  });
  return input;
}
