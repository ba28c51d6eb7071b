import {carryOut} from "../../gpu/trees/crew.js";
import {serveTask} from "../workers/task.js";

serveTask(carryOut);
