// What the product sends. This module holds types only, so the page never loads it.

/**
 * @typedef {object} State
 * @property {string} version
 * @property {{version: string, set: string, ready: boolean}} live
 * @property {Context | null} context
 * @property {Profile | null} profile
 * @property {Settings} settings
 * @property {Conversation} conversation
 * @property {string[]} notices
 * @property {{id: string, plan: string, conversation: string, title: string}[]} waiting plans, in any conversation
 * @property {string[]} working the conversations at work out of sight
 * @property {{offer: {count: number, name: string, path: string} | null, elsewhere: string}} belonging
 * @property {FollowUp[]} queue
 * @property {Item[]} items the latest ones
 * @property {boolean} earlier whether there are more before them
 *
 * @typedef {{open_at_start: boolean, theme: string, language: string, follow_up: string, shortcuts: string[],
 *   meter: boolean, mcp: boolean}} Settings
 * @typedef {{track: string, color: string | null, detail: string, tempo: number, meter: string, playing: boolean,
 *   pin: Pin | null, choices: {kind: string, name: string}[]}} Context
 * @typedef {{kind: string, name: string, gone: boolean, place: string, color: string | null}} Pin
 * @typedef {{id: string, turn: "steer" | "queue" | "paused", text: string, files?: {name: string}[]}} FollowUp
 * @typedef {{name: string, protocol: string, base_url: string}} Provider
 * @typedef {Provider & {id: string, model: string, has_key: boolean, small: boolean, effort: string, efforts: string[],
 *   searches: boolean, sign_in: string, context_window: number | null, compact_at: number | null,
 *   accepts: Record<string, boolean>, may_hear: boolean}} Profile the model of the conversation on show
 * @typedef {Provider & {id: string, key_prefix: string, key_url: string, needs_key: boolean}} Preset
 * @typedef {Provider & {models: string[]}} LocalServer
 * @typedef {{input: number, cached: number, output: number, calls: number}} Usage
 * @typedef {{id: string, title: string, saved: boolean, client: string, scopes: string[], approval: string, busy: boolean, status: string, usage: Usage}} Conversation
 */

/**
 * @typedef {{id: string, kind: "user", text: string, steered?: boolean}} UserItem
 * @typedef {{id: string, kind: "assistant", text: string, html: string[], streaming: boolean}} AssistantItem
 * @typedef {{id: string, kind: "thinking", html: string[], streaming: boolean}} ThinkingItem
 * @typedef {{id: string, kind: "tool", title: string, state: "running" | "done" | "failed", text: string, checkpoint?: boolean}} ToolItem
 * @typedef {{id: string, kind: "notice", level: "info" | "error", text: string, retry: boolean, draft: string | null}} NoticeItem
 * @typedef {{id: string, kind: "card"}} CardItem it holds only extras
 * @typedef {CardItem | UserItem | AssistantItem | ThinkingItem | ToolItem | NoticeItem | Plan} Item
 *
 * @typedef {{type: "news", topic: string, [detail: string]: any}} News
 * @typedef {{type: "state"} & State
 *   | News
 *   | {type: "patch"} & Partial<State>
 *   | {type: "item", item: Item, new: boolean}
 *   | {type: "drop", ids: string[]}
 *   | {type: "blocks", id: string, from: number, html: string[]}} Update
 */

/**
 * @typedef {object} Plan
 * @property {string} id
 * @property {"plan"} kind
 * @property {string} title
 * @property {"pending" | "running" | "applied" | "cancelled" | "failed" | "partial" | "reverted"} state
 * @property {string} message
 * @property {boolean} can_revert
 * @property {string} revert_note
 * @property {Step[]} steps
 * @property {Offers[]} [offers]
 *
 * @typedef {{title: string, buttons: {label: string, chosen: boolean | null}[]}} Offers `chosen` is null unless it is a switch
 * @typedef {{needs: number[], skipped: boolean, changes: Change[]}} Step
 */

/**
 * @typedef {object} Change
 * @property {string} text
 * @property {string | null} before
 * @property {string | null} after
 * @property {string} warning
 * @property {boolean} overwrites
 * @property {boolean} irreversible
 * @property {{state: "applied" | "unchanged" | "failed" | "undone" | "remains", text: string} | null} result
 * @property {Roll | null} roll
 * @property {Timeline | null} timeline
 * @property {Curve | null} curve
 *
 * @typedef {{start: number, end: number, bar: number}} Span in beats
 * @typedef {-1 | 0 | 1} Mark removed, kept or added
 * @typedef {Span & {lanes: Record<string, string>, omitted: number, notes: [number, number, number, number, Mark][]}} Roll
 * @typedef {Span & {rows: {name: string, color: string | null, spans: [number, number, Mark, string][]}[]}} Timeline
 * @typedef {Span & {low: string, high: string, before: [number, number][], after: [number, number][]}} Curve
 */

/**
 * @typedef {object} Schema
 * @property {string} [type]
 * @property {string} [title]
 * @property {string} [description]
 * @property {string} [format]
 * @property {unknown} [default]
 * @property {(string | number)[]} [enum]
 * @property {{const: string, title: string}[]} [oneOf]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema | boolean} [additionalProperties]
 *
 * @typedef {{name: string, description: string, schema: Schema}} Tool
 * @typedef {{name: string, ok: boolean | null, detail: string}} Check
 */

export {};
