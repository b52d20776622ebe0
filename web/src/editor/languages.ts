// The grammar that colours and indents a file.

import { cpp } from "@codemirror/lang-cpp";
import { java } from "@codemirror/lang-java";
import { python } from "@codemirror/lang-python";
import type { Extension } from "@codemirror/state";
import { extensionOf } from "../text";

/** C and C++ share one, for sources and headers of any extension. */
export function grammarOf(path: string): Extension {
  const extension = extensionOf(path);
  return extension === "py" ? python() : extension === "java" ? java() : cpp();
}
