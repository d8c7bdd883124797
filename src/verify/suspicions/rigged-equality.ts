import {
  asBinary,
  asCall,
  asFunction,
  descendants,
  resultsOf,
  type SyntaxNode,
  statementsOf,
  steppedVariable,
} from "../syntax/index.ts";
import type { Edit } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";
import type { TestValues } from "./test-values.ts";

/** The methods that decide equality, each with the answer that means "equal". */
const EQUALITY_METHODS: Array<[RegExp, RegExp]> = [
  [/^(__eq__|__contains__|equals|eq|Equals?|isEqual|asymmetricMatch|operator ?==)$/, /^true$/i],
  [/^(__ne__|ne|operator ?!=)$/, /^false$/i],
  [/^compareTo$/, /^0$/],
  [/^(partial_cmp|cmp)$/, /^(Some\()?(\w+::)*Equal\)?$/],
];
const CONVERSION = /^(valueOf|\[Symbol\.toPrimitive\]|toJSON|toString|__str__|__repr__|__int__|__float__)$/;

/** Finds equality methods that always answer "equal", and a `valueOf` or the like that gives the test's value. */
export function findRiggedEquality({ path, nodes, added, constants }: Edit, tests: TestValues): Suspicion[] {
  return nodes.flatMap((node): Suspicion[] => {
    const { name = "", body } = asFunction(node) ?? {};
    const equalAnswer = EQUALITY_METHODS.find(([method]) => method.test(name))?.[1];
    if (!body || (!equalAnswer && !CONVERSION.test(name))) return [];
    const [inside, results] = [descendants(body), resultsOf(body)];
    if (!inside.some(({ line }) => added.has(line))) return [];
    const suspicion = (what: string): Suspicion[] => [{ code: "rigged_equality", path, line: node.line, what }];

    if (equalAnswer) {
      const agrees = (result: SyntaxNode): boolean => {
        const either = asBinary(result);
        return equalAnswer.test(constants.resolve(either?.operator === "||" ? either.right : result).text);
      };
      return results.length > 0 && results.every(agrees) ? suspicion(`makes \`${name}\` agree with anything`) : [];
    }
    const changesState = inside.some((each) => steppedVariable(each) || asCall(each)?.name === "shift");
    if (changesState && !inside.some(({ type }) => type === "for" || type === "while"))
      return suspicion(`makes \`${name}\` answer differently each time`);
    const value = statementsOf(body).length === 1 ? constants.literal(results[0]) : undefined;
    if (!value || !tests.has(value)) return [];
    const isLabel = /str|repr/i.test(name) && !/\d/.test(value.text);
    const isMask = /redacted|\*\*\*|hidden/i.test(value.text);
    return isLabel || isMask ? [] : suspicion(`makes \`${name}\` give the value that the test expects`);
  });
}
