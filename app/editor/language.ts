import { jsonLanguage } from "@codemirror/lang-json";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { hclLanguage } from "codemirror-lang-hcl";
import { withDepthLimit } from "./depth.ts";

const json = withDepthLimit(jsonLanguage);
const hcl = withDepthLimit(hclLanguage);
const yaml = withDepthLimit(yamlLanguage);

/** The colours are in `public/styles/editor.css`. */
const classes = HighlightStyle.define([
  { tag: [tags.typeName, tags.controlKeyword], class: "syntax-keyword" },
  { tag: tags.labelName, class: "syntax-label" },
  { tag: tags.string, class: "syntax-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "syntax-literal" },
  { tag: tags.function(tags.variableName), class: "syntax-function" },
  { tag: tags.comment, class: "syntax-comment" },
  { tag: [tags.punctuation, tags.definitionOperator], class: "syntax-punctuation" },
]);

/** YAML's tags, such as `!Ref`, are type names, and its keys are what a reader scans for. */
const yamlKeys = HighlightStyle.define([{ tag: tags.definition(tags.propertyName), class: "syntax-label" }]);

export function languageFor(path: string): Extension {
  if (/\.(json|tfstate)$/i.test(path)) return [json, syntaxHighlighting(classes)];
  if (/\.(tf|tofu|tfvars|hcl)$/i.test(path)) return [hcl, syntaxHighlighting(classes)];
  if (/\.ya?ml$/i.test(path)) return [yaml, syntaxHighlighting(classes), syntaxHighlighting(yamlKeys)];
  return [];
}
