import app from "./app.js";
import apps from "./apps.js";
import artifacts from "./artifacts.js";
import attachments from "./attachments.js";
import audio from "./audio.js";
import chat from "./chat.js";
import continuation from "./continuation.js";
import guidance from "./guidance.js";
import helper from "./helper.js";
import listening from "./listening.js";
import midi from "./midi.js";
import models from "./models.js";
import network from "./network.js";
import plans from "./plans.js";
import plugins from "./plugins.js";
import services from "./services.js";
import tools from "./tools.js";

export default {
  ...app,
  ...apps,
  ...artifacts,
  ...attachments,
  ...audio,
  ...chat,
  ...continuation,
  ...guidance,
  ...helper,
  ...listening,
  ...midi,
  ...models,
  ...network,
  ...plans,
  ...plugins,
  ...services,
  ...tools,
};
