import {packTree} from "../../gpu/trees/build.js";
import {serveTask} from "../workers/task.js";

serveTask(packTree);
