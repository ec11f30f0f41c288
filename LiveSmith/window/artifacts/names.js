import { live, on } from "../live.js";
import { go } from "../navigation.js";

/**
 * @typedef {object} Version
 * @property {string} ref such as a1.v2, or a1.s1 for a stem
 * @property {"midi" | "audio"} kind
 * @property {string} name
 * @property {string} file_name
 * @property {string} path
 * @property {number} size
 * @property {number} created
 * @property {string} made_by
 * @property {string} parent
 * @property {string} stem
 * @property {{notes?: number, parts?: number, bars?: number, sketch?: string, seconds?: number}} overview
 */

/** @param {{ref: string, stem: string}} version */
export const tagOf = ({ ref, stem }) => stem || ref.split(".")[1];

/** @param {Version} version */
export const titleOf = (version) => `${version.name} ${version.stem ? `(${version.stem})` : tagOf(version)}`;

/** @param {string} ref */
export const openArtifact = (ref) => go("artifacts", { section: "artifacts", ref });

/**
 * Hears that the library or the continuation of the conversation on show has changed, or may have while offline.
 * @param {"artifacts" | "continuation"} topic
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function onNews(topic, listener, signal) {
  on("news", (news) => news.topic === topic && news.conversation === live.state?.conversation.id && listener(), signal);
  on("conversation", listener, signal);
}
