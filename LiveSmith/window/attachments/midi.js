export default () => null;
export const add = () => null;
