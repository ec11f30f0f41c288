// The forms of Live Smith's own tools in the window's language. A server's forms stay as it wrote them.

import { sentenceCase } from "../schema-form.js";
import { language } from "../strings.js";
import { label, sentence } from "../translation.js";

/** @import { Schema } from "../types.js" */

/**
 * The name stays, since the model and the manual use it.
 * @param {string} name
 */
export function toolLabel(name) {
  const [own] = name.split(" ");
  return label(own) === own ? name : `${label(own)} · ${name}`;
}

/**
 * An action's summary is written without the capital that its form gives it.
 * @param {string} description
 */
function described(description) {
  const written = description.charAt(0).toLowerCase() + description.slice(1);
  return sentence(sentence(description)[0] === description[0] ? written : description).replace(
    /^[a-z]/,
    description[0],
  );
}

/** @param {{schema: Schema, description: string}} form */
export function wordedForm({ schema, description }) {
  if (language === "en") return { schema, description };
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => {
    const title = label(field.title ?? sentenceCase(name));
    return [name, { ...field, title, description: field.description && label(field.description) }];
  });
  return { schema: { ...schema, properties: Object.fromEntries(fields) }, description: described(description) };
}
