// What the product says about Profiles. This module holds types only, so the page never loads it.

/**
 * @typedef {"image" | "pdf" | "audio"} Kind
 * @typedef {"supported" | "unverified" | "unsupported"} Support
 *
 * @typedef {object} Abilities
 * @property {string} label
 * @property {Record<Kind | "reasoning" | "search", Support>} support
 * @property {Kind[]} carried those that the connection has a form for
 * @property {boolean} video
 * @property {string[]} efforts
 * @property {number | null} context_window
 * @property {number | null} compact_at
 *
 * @typedef {object} Model
 * @property {string} model
 * @property {boolean} small
 * @property {boolean} search
 * @property {string} effort
 * @property {number | null} max_output
 * @property {number | null} window
 * @property {number | null} threshold
 * @property {Partial<Record<Kind, boolean>>} inputs
 * @property {Record<string, unknown>} evidence
 * @property {Abilities} abilities
 *
 * @typedef {object} Saved
 * @property {string} id
 * @property {string} name
 * @property {string} protocol
 * @property {string} base_url
 * @property {string} preset
 * @property {boolean} has_key
 * @property {"" | Service} sign_in
 * @property {boolean} [signed_in]
 * @property {string} [email]
 * @property {string} model the default
 * @property {Model[]} models
 *
 * @typedef {"chatgpt" | "openrouter"} Service
 * @typedef {{profile: string, service: Service, new: boolean, page: string}} Waiting
 */

export {};
