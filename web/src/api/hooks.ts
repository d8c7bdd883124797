import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import type { Permission } from "../../../src/core/roles.ts";
import { type ApiError, call, type InputOf, type OperationName, type ResultOf } from "./client.ts";

export type Reading<Result> = UseQueryResult<Result, ApiError>;

interface ReadOptions {
  enabled?: boolean;
  /** Go on showing the last answer while the one for a new input loads. */
  keepPrevious?: boolean;
  /** Also read again at this interval, for what can change without the store changing. */
  everyMs?: number;
}

/** Options for lessons, cases and baselines. They are files, so the server sends no event when they change. */
export const POLL_FILES: ReadOptions = { everyMs: 15_000 };

/** An operation's result, read again whenever the store changes. */
export function useRead<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { enabled, keepPrevious, everyMs }: ReadOptions = {},
): Reading<ResultOf<Name>> {
  return useQuery<ResultOf<Name>, ApiError>({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    enabled,
    refetchInterval: everyMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

/** Whether the person who is signed in has the permission. Undefined until the server has answered. */
export function useMay(permission: Permission): boolean | undefined {
  return useRead("whoami", {}).data?.permissions.includes(permission);
}

/** An operation that changes something. Whether or not it succeeds, what is on screen is read again. */
export function useAct<Name extends OperationName>(
  name: Name,
): UseMutationResult<ResultOf<Name>, ApiError, InputOf<Name>> {
  const queries = useQueryClient();
  return useMutation<ResultOf<Name>, ApiError, InputOf<Name>>({
    mutationFn: (input) => call(name, input),
    onSettled: () => void queries.invalidateQueries(),
  });
}
