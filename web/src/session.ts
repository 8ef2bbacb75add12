// What all pages know of the server and the project.
import { createContext } from "preact";
import { useContext, useEffect } from "preact/hooks";
import type { Project, Server } from "./api/types";

export interface Session {
  server: Server;
  project: Project;
}

export const SessionContext = createContext<Session>(undefined as never);
export const useSession = () => useContext(SessionContext);

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · warpwatch`;
  }, [title]);
}
